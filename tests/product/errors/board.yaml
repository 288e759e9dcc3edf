name: t
board: {name: b, memory_bytes: 0x10_0000}
csr: {version: 3}
kernels:
  - {name: many, args: [{name: a, type: u4096}, {name: b, type: u8}]}
  - {name: ports, control: streaming, args: [{name: a, type: u8, interface: csr}]}
  - {name: narrow, memories: [{name: m, data_width: 32, address_width: 16}]}
  - name: straddles
    args: [{name: a, type: u8192}, {name: b, type: u8192}, {name: c, type: u8192}, {name: d, type: u8192}]
  - {name: beyond, base: 0x4000_0000}
pipes:
  - {name: wide, type: u65, from: csr, to: narrow}
