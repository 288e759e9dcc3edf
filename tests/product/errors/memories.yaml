name: t
kernels:
  - name: k
    memories:
      - {name: a, data_width: 24, address_width: 65, max_burst: 2048}
      - {name: b, data_width: 64, address_width: 2, access: both}
      - {name: c}
      - {name: m, data_width: 16, address_width: 8}
      - {name: M, data_width: 16, address_width: 8}
pipes:
  - {name: p, type: u16, packets: true, uses_empty: true, from: avalon_st, to: k}
  - {name: q, type: u16, from: k, to: avalon_st}
tests:
  - name: wrong in every step
    steps:
      - load: {kernel: k, memory: n, address: 0, data: 1}
      - load: {kernel: k, memory: m, address: 0xfe, data: [1, 2]}
      - load: {kernel: k, memory: m, address: 0, data: 0x10000}
      - compare: {kernel: k, memory: m, address: 0}
      - compare: {kernel: k, memory: m, address: 0, data: 1, file: a.hex}
      - compare: {kernel: k, memory: m, address: 0, file: a.dat}
      - send: {pipe: p, data: 1, format: hex}
      - send: {pipe: p, data: 1, empty: 2}
      - expect: {pipe: q, data: 1, empty: 1}
