# Every handshake, kind of result, offset and kernel end. Tests swap the `csr` line for other settings.
name: t
csr: {errors: true, readback: true}

types:
  - {name: mode, type: u2, values: {idle: 0, fast: 2}}
  - {name: gain, type: i9, fraction_bits: 4}
  - {name: setup, fields: [{name: mode, type: mode}, {name: gains, type: "gain[3]", offset: 8}], bits: 40}

kernels:
  - name: hls
    handshake: ap_ctrl_hs
    args:
      - {name: late, type: setup, offset: 41, init: {mode: fast, gains: [1.5, -2, 0]}}
      - {name: next, type: u3, init: 5}
      - {name: early, type: i12, offset: 2, init: -7}
      - {name: table, type: u700, offset: 72}
    results: &results [{name: narrow, type: u1}, {name: wide, type: i70}, {name: fields, type: setup}]
  - {name: hls_ports, control: streaming, handshake: ap_ctrl_hs, args: [{name: a, type: u8}], results: *results}
  - {name: hls_bare, control: streaming, downstream_stall: false, handshake: ap_ctrl_hs}
  - {name: divider, handshake: busy, fast_launch_depth: 0, args: [{name: far, type: u8, offset: 5000}], results: *results}
  - {name: divider_ports, control: streaming, handshake: busy, results: *results}
  - {name: pulsed, control: streaming, downstream_stall: false, results: *results}
  - {name: sum, args: [{name: n, type: u4, init: 3}], cluster: {latency: 2, iterations: n}, results: *results}
  - {name: sum_ports, control: streaming, cluster: {latency: 1, stall_enable: true, iterations: 2}, results: *results}
  - name: free
    control: autorun
    args: [{name: a, type: u40, offset: 6, init: 0x12_3456_789a}, {name: b, type: u8, offset: 4}]

pipes:
  - {name: terms, type: setup, from: axi_stream, to: sum}
  - {name: sums, type: u8, from: sum_ports, to: avalon_st}
  - {name: wired_in, type: u12, packets: true, from: axi_stream, to: {kernel: free, protocol: axi_stream}}
  - name: wired_out
    type: u24
    packets: true
    uses_empty: true
    check_framing: false
    from: {kernel: free, protocol: axi_stream}
    to: axi_stream
  - {name: marks, type: u8, packets: true, check_framing: false, from: free, to: {kernel: hls, port: marks_in}}
  - {name: adc, type: u9, min_capacity: 4, from: {kernel: free, uses_ready: false}, to: csr}
  - {name: dac, type: u9, from: csr, to: {kernel: divider, protocol: axi_stream, uses_ready: false}}
