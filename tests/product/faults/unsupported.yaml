name: t
board: {name: b}
ports: intel
kernels: [name: a]
