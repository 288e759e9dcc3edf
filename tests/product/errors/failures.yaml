# cragen sim --cycles 1
name: t
kernels: [{name: stuck, sources: stuck.v}]
globals: [{name: g, type: u8}]
tests:
  - {name: misreads, steps: [get: {global: g, expect: 1}]}
  - {name: hangs, timeout: 10, steps: [launch: stuck, wait: stuck]}
  - {name: leaves a run, steps: [launch: stuck]}
