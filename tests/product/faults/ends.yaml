name: t
kernels: [name: k]
pipes:
  - {name: a, type: u8, from: {kernel: k, ready_latency: 1}, to: avalon_st}
  - {name: b, type: u8, from: k, to: {protocol: csr, uses_ready: false, ready_latency: 1}}
  - {name: c, type: u8, from: k, to: {protocol: csr, uses_valid: false}}
  - {name: d, type: u8, packets: true, from: k, to: {protocol: csr, uses_ready: false}}
  - {name: e, type: u8, min_capacity: 4, from: {protocol: csr, uses_valid: false}, to: k}
