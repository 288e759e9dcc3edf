# Every way to join a module, on the sources in `specs/`, which the `spec` target copies beside it.
name: t
csr: {errors: true}
types:
  - {name: pair, bits: 72, fields: [{name: a, type: "u16[2]"}, {name: b, type: i32, offset: 40}]}
kernels:
  - name: k
    module: gcd
    sources: gcd.v
    defines: {FAST: , STEPS: 0x10}
    include_dirs: .
    handshake: busy
    args: [{name: x, type: pair, offset: 3, init: {a: [1, 2], b: -3}}]
    results: [{name: r, type: u8}]
    connect:
      clock: clock
      resetn: ~(~resetn | 0) & 1
      done: {wire: ended}
      arg_a: ["arg_x.a[0]", "3'b101", 0]
      arg_b: export
      divisor_data: [open, "o_tdata[7:0]", result_r]
      divisor_valid: o_tvalid
      divisor_ready: "arg_x.b[31]"
    assign: {busy: ~ended, result_r_valid: ended}
  - {name: f, module: fir, sources: fir.v, check_ports: false, parameters: {N: 4, S: text, R: 1.5}}
pipes:
  - {name: o, type: u8, from: {kernel: k, protocol: axi_stream, uses_ready: false}, to: axi_stream}
  - {name: p, type: u8, packets: true, check_framing: false, from: axi_stream, to: avalon_st}
tests:
  - name: a
    steps:
      - drive: {port: k_arg_b, value: -1}
      - launch: k
      - wait: {kernel: k, results: {r: 1}}
      - sample: {port: k_o_overflow, expect: 0}
      - read: {address: 0x18, expect: 0, error: true}
