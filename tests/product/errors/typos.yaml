name: t
ports: plain
ports: intel
version: 4
kernels:
  - name: k
    sources: [Pass.v, pass.sv]
    ndrange: ture
    args:
      - {name: a, typ: u8}
      - {name: b, type: uint16_t}
      - {name: c, type: float}
      - {name: d, type: poniter, type: u8}
pipes:
  - {name: p, type: S8, from: {protocol: axi_streeming}, to: ｋ, ready_latency: 1}
