name: t
kernels:
  - name: null
  - name: k
    description: !urgent fix
