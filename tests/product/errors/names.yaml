name: wire
kernels:
  - name: k
    args: [{name: size, type: u8}, {name: Size, type: u8}]
  - {name: K, module: other}
  - name: csr
  - name: logic
  - name: wire_shell_fifo
  - {name: j, module: k}
  - {name: m, module: Other}
pipes:
  - {name: loop, type: u8, from: m, to: m}
  - {name: a, type: u8, from: avalon_st, to: logic}
  - {name: b, type: u8, from: {protocol: avalon_st, prefix: A_in}, to: logic}
