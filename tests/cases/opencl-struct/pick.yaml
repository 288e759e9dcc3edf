# A struct as an OpenCL argument. The kernel gives each field back from its literal bits.
name: pick_ip
board: {name: b}
types:
  - {name: mode, type: u2, values: {idle: 0, run: 3}}
  - {name: gain, type: i12, fraction_bits: 8}
  - name: setup
    fields:
      - {name: mode, type: mode}
      - {name: gain, type: gain, offset: 4}
      - {name: taps, type: "u7[3]"}
kernels:
  - name: pick
    sources: pick.v
    args: [{name: skip, type: u8}, {name: setup, type: setup}]
    results: [{name: gain, type: gain}]
pipes:
  - {name: fields, type: "u16[4]", from: pick, to: csr}
