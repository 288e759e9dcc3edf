name: t
csr: {version: 4, bus: axi4_lite, data_width: 32, readback: true}
board: {name: b}
globals: [{name: g, type: u8}]
ports: intel
kernels:
  - {name: a, control: streaming, downstream_stall: false, fast_launch_depth: 0}
  - {name: b, ndrange: true, base: 0x100, memories: [], cluster: {latency: 1}}
  - {name: c, args: [{name: x, type: u8, interface: conduit}]}
pipes:
  - {name: p, type: u16, bits_per_symbol: 8, uses_empty: true, from: axi_stream, to: a}
  - {name: q, type: u8, from: csr, to: a}
  - {name: r, type: u8, from: avalon_st, to: {protocol: csr, uses_ready: false}}
  - {name: s, type: u8, from: {protocol: avalon_st, uses_ready: false}, to: a}
  - {name: u, type: u8, from: a, to: {protocol: avalon_st, first_symbol_in_high_order_bits: true}}
tests:
  - name: t
    steps:
      - set: {global: g, value: 1}
      - send: {pipe: s, data: 1, file: data.hex}
