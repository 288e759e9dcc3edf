# Every kind of control, argument and global. Tests swap the `csr` line for each bus, width and version.
name: control
csr: {version: 4, bus: axi4_lite, data_width: 32, readback: true}

kernels:
  - name: queued
    base: 0x400
    ndrange: true
    args: &mixed
      - {name: a, type: u12, interface: csr}
      - {name: b, type: i70, interface: conduit}
      - {name: c, type: u64, interface: csr}
      - {name: d, type: bool, interface: csr}
  - {name: direct, fast_launch_depth: 0, args: *mixed}
  - {name: stalled, control: streaming, ndrange: true, args: *mixed}
  - {name: unstalled, control: streaming, downstream_stall: false, fast_launch_depth: 0, args: *mixed}
  - {name: ports_only, control: streaming, args: [{name: a, type: f32}]}
  - {name: bare, control: streaming}
  - {name: always_on, control: autorun, base: 0x100, args: *mixed}
  - {name: wired, control: autorun}

globals:
  - {name: shared, type: i75, init: -2, readers: [queued, wired], writer: ports_only}
  - {name: setting, type: f32, init: 1.5, host_access: write, readers: [bare]}
  - {name: result, type: u33, host_access: read, writer: wired}
  - {name: constant, type: u32, init: 0xC0DE_0001, host_access: read}
  - {name: scratch, type: bool, init: true}
  - {name: unseen, type: u8, host_access: write}

pipes:
  - {name: level, type: u40, from: {protocol: csr, uses_valid: false}, to: stalled}
  - {name: latest, type: u65, from: always_on, to: {protocol: csr, uses_ready: false}}
