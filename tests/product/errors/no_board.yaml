# cragen mmd
name: t
kernels: [name: k]
