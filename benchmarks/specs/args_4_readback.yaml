name: args_4_readback
csr: {readback: true, finish_counter_bits: 2}
kernels:
  - name: k
    fast_launch_depth: 0
    args:
      - {name: a0, type: u64}
      - {name: a1, type: u64}
      - {name: a2, type: u64}
      - {name: a3, type: u64}
