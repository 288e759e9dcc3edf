name: t
csr: {version: 3, bus: axi_lite, data_width: 16, finish_counter_bits: 4}
kernels:
  - {name: a, fast_launch_depth: 1, downstream_stall: false, ndrange: true}
  - {name: b, control: stream, downstream_stall: false, fast_launch_depth: 2}
  - {name: c, control: autorun, args: [{name: x, type: u8, interface: port}]}
  - {name: e, control: streaming, fast_launch_depth: 1}
  - {name: f, module: e, control: autorun}
  - {name: h, module: e, ndrange: true}
globals:
  - {name: g, type: u8, init: 256, host_access: none, readers: [a, d], writer: [a, b]}
  - {name: G, type: u8}
  - {name: size_x, type: u8, readers: [a]}
  - {name: seen, type: u8, host_access: read}
  - {name: given, type: u8, host_access: write}
tests:
  - name: t
    steps:
      - launch: c
      - wait: c
      - launch: {kernel: b, ndrange: {global_size: 4}}
      - launch: {kernel: a, ndrange: {global_size: [4, 6], local_size: [2, 4]}}
      - launch: {kernel: a, ndrange: {global_size: [4, 6], local_size: 2}}
      - launch: {kernel: a, ndrange: {global_size: [1, 1, 1, 1]}}
      - launch: {kernel: a, ndrange: {global_size: 0}}
      - launch: {kernel: a, ndrange: {global_size: 1, global_offset: 0x1_0000_0000}}
      - set: {global: seen, value: 1}
      - get: {global: given, expect: 1}
      - get: {global: sen, expect: 1}
      - set: {global: given, value: 300}
