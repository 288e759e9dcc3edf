# cragen sim --cycles 1
name: t
kernels: [{name: inc, sources: inc.v, control: autorun, cluster: {latency: 2}}]
pipes: [{name: x, type: u8, from: csr, to: inc}, {name: y, type: u8, from: inc, to: csr}]
tests: [{name: t, steps: [send: {pipe: x, data: [1, 5, 9]}, expect: {pipe: y, data: [2, 6, 10]}]}]
