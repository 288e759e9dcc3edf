// Prints the bytes that a host program gives `clSetKernelArg`, highest first.

#include <stdio.h>

#include "pick_ip.h"

int main(void) {
  pick_ip_setup setup = {PICK_IP_MODE_RUN, -384, {1, 2, 127}};
  uint8_t bytes[5];
  if (!pick_ip_pack_setup(bytes, &setup)) return 1;
  for (size_t index = sizeof bytes; index-- > 0;) printf("%02x", bytes[index]);
  setup.taps[1] = 128;
  return pick_ip_pack_setup(bytes, &setup);
}
