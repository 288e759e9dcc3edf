# cragen sim --cycles 1
name: t
kernels: [{name: once, sources: once.v}]
tests: [{name: runs, timeout: 20, steps: [launch: once, wait: once]}]
