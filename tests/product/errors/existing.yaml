name: t
board: {name: b}
csr: {errors: true}
kernels:
  - name: a
    module: core
    sources: core.v
    parameters: {WIDTH: 4'hFF, GAIN: .inf, TAPS: [1, 2], DEPTH: 2**10}
    defines: {FAST: 1, "A=1": 2, NOTE: "1 // one"}
    include_dirs: [othre]
    connect: {clk: clock + 1, go: , a: "{x, y}", y: {wires: w}}
    assign:
      ~done: 1
      a: ! resetn
      b: !resetn
      c: {x, y}
    args: [{name: x, type: u32}, {name: y, type: u8, offset: 3}, {name: z, type: u8, interface: conduit, init: 1}]
  - {name: b, module: core, defines: {FAST: 0}, control: autorun, handshake: busy, results: [{name: r, type: u8}]}
  - {name: c, connect: {clk: clock}, control: streaming, cluster: {latency: 0, stall_enable: true, pipelined: true}, results: [{name: r, type: u8}]}
pipes:
  - {name: p, type: u8, check_framing: false, from: {kernel: a, protocol: csr}, to: {kernel: c, uses_ready: false}}
  - {name: q, type: u8, packets: true, from: {kernel: a, uses_ready: false}, to: {kernel: b, protocol: avalon_st, ready_latency: 1}}
