name: t
kernels:
  - name: k
   sources: [k.v]
