// Drives core.yaml. The clients in the other languages make the same calls.

#include <math.h>
#include <stdlib.h>

#include "link.h"
#include "core.h"

#define CHECK(condition) check(condition, #condition, __LINE__)
#define OK(call) CHECK((call) == CORE_NO_ERROR)
#define BIAS INT64_C(0x0102030405060708)

// Bus failures that a test can turn on.
typedef struct {
  bool is_gone;
  bool fails_writes;
  uint32_t most_polls;
} bus;

static void check(bool holds, const char *condition, int line) {
  if (holds) return;
  fprintf(stderr, "line %d: %s\n", line, condition);
  exit(1);
}

static void step(const char *name) { printf("step %s\n", name); }

static int bus_read(void *context, uint32_t address, uint32_t *value) {
  *value = UINT32_MAX;
  return ((const bus *)context)->is_gone ? 0 : read32(NULL, address, value);
}

static int bus_write(void *context, uint32_t address, uint32_t value) {
  return ((const bus *)context)->fails_writes ? -1 : write32(NULL, address, value);
}

static bool keep_waiting(void *context, uint32_t polls) {
  return polls < ((const bus *)context)->most_polls;
}

static core_result open_device(core_device *device, bus *host_bus) {
  return core_connect(device, bus_read, bus_write, keep_waiting, host_bus);
}

static core_args_mix mix_args(int factor) {
  core_args_mix args;
  memset(&args, 0, sizeof args);
  args.arg_flag = true;
  args.arg_type = (int16_t)factor;
  args.arg_bias = BIAS;
  args.arg_self = -1.5f;
  memset(args.arg_class, 0xff, sizeof args.arg_class);
  args.arg_class[0] = 0xfe;
  args.arg_wide[0] = 0x55;
  args.arg_wide[25] = 0xfc;
  args.arg_ratio = 0.1;
  args.arg_buffer = UINT64_C(0xfedcba9876543210);
  return args;
}

static core_result launch_mix(core_device *device, int factor) {
  const core_args_mix args = mix_args(factor);
  return core_launch_mix(device, &args);
}

static core_result launch_direct(core_device *device, uint8_t cycles) {
  const core_args_direct args = {cycles};
  return core_launch_direct(device, &args);
}

static core_result set_step(core_device *device, uint8_t value) {
  const core_args_tap args = {value};
  return core_set_args_tap(device, &args);
}

static void check_args(core_device *device, int factor) {
  const core_args_mix right = mix_args(factor);
  core_args_mix args;
  OK(core_read_args_mix(device, &args));
  CHECK(args.arg_flag && args.arg_type == factor && args.arg_bias == right.arg_bias);
  CHECK(args.arg_self == right.arg_self && args.arg_ratio == right.arg_ratio);
  CHECK(memcmp(args.arg_class, right.arg_class, sizeof args.arg_class) == 0);
  CHECK(memcmp(args.arg_wide, right.arg_wide, sizeof args.arg_wide) == 0);
  CHECK(args.arg_buffer == right.arg_buffer);
}

static void finish_run(core_device *device, int64_t word, int factor) {
  int64_t sum = 0;
  OK(core_write_pipe_words(device, word));
  OK(core_read_pipe_sums(device, &sum));
  CHECK(sum == word * factor + BIAS);
}

static uint64_t wait_for(core_result (*wait)(core_device *, uint64_t *), core_device *device) {
  uint64_t finishes = UINT64_MAX;
  OK(wait(device, &finishes));
  return finishes;
}

static int16_t trim(core_device *device) {
  int16_t value = 0;
  OK(core_read_global_trim(device, &value));
  return value;
}

static float gain(core_device *device) {
  float value = 0;
  OK(core_read_global_gain(device, &value));
  return value;
}

static uint16_t spent(core_device *device) {
  uint16_t value = 0;
  OK(core_read_pipe_spent(device, &value));
  return value;
}

static void launches(core_device *device) {
  const char *names[] = {"first launch", "same launch", "changed launch"};
  const int factors[] = {-3, -3, 4095};
  core_args_mix too_wide = mix_args(-3);
  core_result result;
  int queued = 0;

  step("out_of_range");
  too_wide.arg_wide[25] = 0x04;
  CHECK(launch_mix(device, 4096) == CORE_VALUE_ERROR);
  CHECK(launch_mix(device, -4097) == CORE_VALUE_ERROR);
  CHECK(core_launch_mix(device, &too_wide) == CORE_VALUE_ERROR);
  CHECK(core_write_pipe_level(device, UINT64_C(1) << 40) == CORE_VALUE_ERROR);

  for (int run = 0; run < 3; run++) {
    step(names[run]);
    OK(launch_mix(device, factors[run]));
    step("run");
    check_args(device, factors[run]);
    finish_run(device, -(INT64_C(1) << 32), factors[run]);
    CHECK(wait_for(core_wait_mix, device) == 1);
  }

  step("queue");
  while ((result = launch_mix(device, queued + 1)) == CORE_NO_ERROR) queued++;
  CHECK(result == CORE_TIMEOUT_ERROR);
  CHECK(core_wait_mix(device, NULL) == CORE_TIMEOUT_ERROR);
  for (int run = 1; run <= queued; run++) finish_run(device, 10, run);
  CHECK(wait_for(core_wait_mix, device) == (uint64_t)queued);
  CHECK(wait_for(core_wait_mix, device) == 0);
  printf("step %d queued\n", queued);
}

static void pipes(core_device *device) {
  const core_args_mix doubling = mix_args(2);
  core_args_fed fed = {0xbeef};
  int64_t sum = 0;
  uint64_t raised = 0;

  step("tries");
  CHECK(core_try_read_pipe_sums(device, &sum) == CORE_WOULD_BLOCK);
  OK(core_try_write_pipe_words(device, 7));
  CHECK(core_try_write_pipe_words(device, 8) == CORE_WOULD_BLOCK);
  step("blocked");
  CHECK(core_read_pipe_sums(device, &sum) == CORE_TIMEOUT_ERROR);
  CHECK(core_write_pipe_words(device, 8) == CORE_TIMEOUT_ERROR);
  OK(core_set_args_mix(device, &doubling));
  OK(core_start_mix(device));
  CHECK(wait_for(core_wait_mix, device) == 1);
  OK(core_try_read_pipe_sums(device, &sum));
  CHECK(sum == 14 + BIAS);

  step("no control");
  OK(set_step(device, 5));
  OK(core_set_args_fed(device, &fed));
  OK(core_write_pipe_level(device, UINT64_C(0x12ffffffff)));
  step("latest");
  fed.arg_count = 0;
  OK(core_read_args_fed(device, &fed));
  OK(core_read_pipe_raised(device, &raised));
  CHECK(fed.arg_count == 0xbeef && raised == UINT64_C(0x1300000004));
  step("every word");
  for (core_args_dial dial = {1}; dial.arg_phase <= 2; dial.arg_phase++) {
    OK(core_set_args_dial(device, &dial));
  }
}

static void unbuffered_runs(core_device *device) {
  const core_ndrange uneven = {1, {12}, {5}, {0}};
  const core_ndrange crowded = {2, {65536, 65536}, {65536, 65536}, {0}};
  core_ndrange range = {2, {12, 10}, {4, 2}, {0x70, 0x90}};

  step("range");
  CHECK(core_set_ndrange_direct(device, &uneven) == CORE_VALUE_ERROR);
  CHECK(core_set_ndrange_direct(device, &crowded) == CORE_VALUE_ERROR);
  OK(core_set_ndrange_direct(device, &range));
  step("far range");
  range.global_offset[1] = UINT64_C(0x100000090);
  if (core_set_ndrange_direct(device, &range) == CORE_VALUE_ERROR) step("too far");
  step("many runs");
  for (uint8_t cycles = 20; cycles < 25; cycles++) OK(launch_direct(device, cycles));
  CHECK(wait_for(core_wait_direct, device) == 5);
  CHECK(spent(device) == 110);
}

static void shared_registers(core_device *device) {
  uint8_t table[1024], found[1024];

  step("globals");
  CHECK(trim(device) == -2);
  CHECK(gain(device) == 1.5f);
  OK(core_write_global_trim(device, -1024));
  OK(core_write_global_gain(device, -INFINITY));
  CHECK(trim(device) == -1024);
  CHECK(gain(device) == -INFINITY);
  step("table");
  for (int index = 0; index < 1024; index++) table[index] = (uint8_t)(index % 251);
  OK(core_write_global_table(device, table));
  step("table again");
  OK(core_read_global_table(device, found));
  CHECK(memcmp(found, table, sizeof table) == 0);
}

static void failures(core_device *device, bus *host_bus) {
  core_device later;
  int64_t sum = 0;

  step("failures");
  host_bus->is_gone = true;
  CHECK(core_wait_mix(device, NULL) == CORE_VERSION_ERROR);
  CHECK(core_read_pipe_sums(device, &sum) == CORE_FLAG_ERROR);
  host_bus->is_gone = false;
  host_bus->fails_writes = true;
  CHECK(set_step(device, 6) == CORE_BUS_ERROR);
  host_bus->fails_writes = false;
  step("retry");
  OK(set_step(device, 5));

  step("reconnect");
  OK(launch_direct(device, 4));
  while (spent(device) != 114) continue;
  OK(open_device(&later, host_bus));
  OK(launch_direct(&later, 5));
  CHECK(wait_for(core_wait_direct, &later) == 2);
}

int main(void) {
  bus host_bus = {false, false, 60};
  core_device device;
  int64_t sum = 0;

  step("connect");
  const core_result connected = open_device(&device, &host_bus);
  if (connected == CORE_VERSION_ERROR || connected == CORE_LAYOUT_ERROR) {
    step(connected == CORE_VERSION_ERROR ? "wrong version" : "wrong layout");
    return 0;
  }
  launches(&device);
  pipes(&device);
  unbuffered_runs(&device);
  shared_registers(&device);
  failures(&device, &host_bus);

  step("last");
  OK(open_device(&device, &host_bus));
#ifdef BOARD
  OK(launch_mix(&device, -3));
  OK(launch_direct(&device, 1));
  OK(launch_direct(&device, 1));
  OK(core_reset(&device));
  CHECK(wait_for(core_wait_direct, &device) == 0);
  CHECK(wait_for(core_wait_mix, &device) == 0);
  CHECK(trim(&device) == -2);
  check_args(&device, -3);
#else
  bool letter = true;
  OK(core_write_pipe_mailbox(&device, false));
  OK(core_read_pipe_mailbox(&device, &letter));
  CHECK(!letter);
#endif
  host_bus.most_polls = 0;
  CHECK(core_read_pipe_sums(&device, &sum) == CORE_TIMEOUT_ERROR);
  return 0;
}
