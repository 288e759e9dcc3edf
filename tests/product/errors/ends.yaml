name: t
kernels: [name: k]
pipes:
  - {name: a, type: u8, from: {kernel: k, ready_latency: 1}, to: avalon_st}
  - {name: b, type: u8, from: k, to: {protocol: csr, uses_ready: false, ready_latency: 1}}
  - {name: c, type: u8, from: k, to: {protocol: csr, uses_valid: false}}
  - {name: d, type: u8, packets: true, from: k, to: {protocol: csr, uses_ready: false}}
  - {name: e, type: u8, min_capacity: 4, from: {protocol: csr, uses_valid: false}, to: k}
  - {name: f, type: u8, from: {protocol: csr, uses_ready: false}, to: {protocol: axi_stream, ready_latency: 1}}
  - {name: g, type: u8, from: {protocol: avalon_st, uses_ready: false, ready_latency: 2}, to: k}
  - {name: h, type: u8, packets: true, from: {protocol: axi_stream, uses_ready: false}, to: k}
  - {name: i, type: u8, from: {protocol: axi_stream, first_symbol_in_high_order_bits: true}, to: avalon_streaming}
  - {name: j, type: u8, from: {protocol: avalon_streaming_uses_ready, uses_ready: false}, to: avalon_mm}
  - {name: l, type: u12, bits_per_symbol: 8, from: k, to: avalon_st}
  - {name: m, type: u16, uses_empty: true, from: k, to: avalon_st}
  - {name: n, type: u12, packets: true, uses_empty: true, from: k, to: avalon_st}
  - {name: o, type: u16, bits_per_symbol: 4, packets: true, uses_empty: true, from: k, to: axi_stream}
  - {name: p, type: u8, from: {protocol: avalon_st, uses_ready: false, prefix: x}, to: {protocol: axi_stream, uses_valid: false, prefix: x}}
  - {name: q, type: u8, from: k, to: k}
  - {name: r, type: u16, packets: true, from: {protocol: axi_stream, packed: true}, to: {protocol: avalon_st, packed: true}}
  - {name: s, type: u16, packets: true, uses_empty: true, from: k, to: {protocol: axi_stream, packed: true}}
