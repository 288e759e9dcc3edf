name: a
kernels: [name: k]
---
name: b
