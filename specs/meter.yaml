# An autorun kernel with globals, behind 32-bit AXI4-Lite. It scales a stream, and keeps its peak
# where the host can read and clear it.
name: meter_ip
csr: {bus: axi4_lite, data_width: 32, readback: true}

kernels:
  - name: meter
    sources: [meter.v]
    control: autorun
    args:
      - {name: mute, type: bool}

globals:
  - name: gain
    type: u8
    description: In sixteenths.
    init: 16
    readers: [meter]
  - name: peak
    type: u16
    description: The largest scaled sample since the host last wrote 0.
    writer: meter

pipes:
  - {name: samples, type: u12, from: avalon_st, to: meter}
  - {name: scaled, type: u16, from: meter, to: avalon_st}

tests:
  - name: scales and keeps the peak
    steps:
      - send: {pipe: samples, data: [100, 4095, 7]}
      - expect: {pipe: scaled, data: [100, 4095, 7]}
      - get: {global: peak, expect: 4095}
      - set: {global: peak, value: 0}
      - set: {global: gain, value: 40}
      - send: {pipe: samples, data: [100, 10]}
      - expect: {pipe: scaled, data: [250, 25]}
      - get: {global: peak, expect: 250}

  - name: mutes
    steps:
      - launch: {kernel: meter, args: {mute: true}}  # under autorun, this only sets arguments
      - read: {address: 0x80, expect: 1}
      - send: {pipe: samples, data: [100]}
      - expect: {pipe: scaled, data: [0]}
