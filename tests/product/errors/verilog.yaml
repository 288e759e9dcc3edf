# cragen sim --cycles 1
name: t
kernels: [{name: broken, control: autorun, sources: broken.v, check_ports: false}]
tests: [{name: a, steps: [idle: 1]}]
