name: t
kernels:
  - {name: k, args: [{name: a, type: u64, atomic: true}]}
  - {name: s, control: autorun, args: [{name: a, type: u64, interface: conduit, atomic: false}]}
pipes:
  - {name: p, type: u64, atomic: false, from: csr, to: k}
