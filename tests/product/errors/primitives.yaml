name: exp
kernels:
  - name: carry
  - {name: a, module: DFF}
  - {name: b, module: DFF}
  - {name: latch, module: latch_kernel}
