name: args_16_readback
csr: {readback: true, finish_counter_bits: 2}
kernels:
  - name: k
    fast_launch_depth: 0
    args:
      - {name: a0, type: u64}
      - {name: a1, type: u64}
      - {name: a2, type: u64}
      - {name: a3, type: u64}
      - {name: a4, type: u64}
      - {name: a5, type: u64}
      - {name: a6, type: u64}
      - {name: a7, type: u64}
      - {name: a8, type: u64}
      - {name: a9, type: u64}
      - {name: a10, type: u64}
      - {name: a11, type: u64}
      - {name: a12, type: u64}
      - {name: a13, type: u64}
      - {name: a14, type: u64}
      - {name: a15, type: u64}
