name: t
kernels:
  - name: k
    module: core
    sources: core.v
    results: [{name: sum, type: u8}]
    connect: {clk: clock, go: start, a: export, idle: done, y: result_sum}
tests:
  - name: a
    steps:
      - drive: {port: a, value: 1}
      - drive: {port: k_a, value: 256}
      - drive: {port: resetn, value: 0}
      - wait: {kernel: k, results: {sun: 1}}
      - read: {address: 0x40, expect: 0, error: true}
