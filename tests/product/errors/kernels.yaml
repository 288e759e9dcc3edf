name: t
kernels:
  - {name: pass, sources: pass.v, args: [{name: limit, type: u8}, {name: gain, type: u8}]}
  - {name: pas, sources: pass.v}
