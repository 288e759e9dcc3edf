name: t
kernels:
  - {name: a, module: core, sources: core.v, parameters: {WIDHT: 4, DEPTH: 4}, connect: {clk: clock}}
