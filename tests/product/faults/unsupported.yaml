name: t
board: {name: b}
ports: intel
kernels:
  - {name: a, memories: [], cluster: {latency: 1}}
pipes:
  - {name: p, type: u16, bits_per_symbol: 8, uses_empty: true, from: axi_stream, to: a}
  - {name: q, type: u8, from: csr, to: a}
  - {name: r, type: u8, from: avalon_st, to: {protocol: csr, uses_ready: false}}
  - {name: s, type: u8, from: {protocol: avalon_st, uses_ready: false}, to: a}
  - {name: u, type: u8, from: a, to: {protocol: avalon_st, first_symbol_in_high_order_bits: true}}
tests:
  - name: t
    steps:
      - load: {kernel: a, memory: m, address: 0, data: 1}
      - send: {pipe: s, data: 1, file: data.hex}
