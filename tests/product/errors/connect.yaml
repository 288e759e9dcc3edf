name: t
types: [{name: pair, fields: [{name: low, type: u4}, {name: high, type: "u2[2]"}]}]
kernels:
  - &core
    name: a
    module: core
    sources: core.v
    args: [{name: x, type: pair}]
    results: [{name: y, type: pair}]
    connect: {clock: clk, goo: start}
  - {<<: *core, name: b, connect: {go: strat, a: x, idle: none, y: y}}
  - {<<: *core, name: c, connect: {clk: clock, go: arg_x & start, a: arg_x.low, idle: start, y: result_y.lwo}}
  - {<<: *core, name: d, connect: {clk: open, go: done, a: 256, idle: 0, y: "result_y[8:1]"}}
  - {<<: *core, name: e, connect: {clk: "arg_x.high[2]", go: arg_x.low.x, a: [0, 0, arg_x.low], idle: "result_y[5]", y: result_y}}
  - {<<: *core, name: f, connect: {clk: clock, go: 0, a: arg_x, idle: open, y: [open, result_y.low]}}
  - {<<: *core, name: g, connect: {clk: clock, go: start, a: arg_x, idle: {wire: start}, y: result_y}, assign: {result_y.low: 1}}
  - {name: h, module: gate, sources: core.v, control: autorun, cluster: {latency: 1}, connect: {a: p_data, y: q_data}}
  - {name: i, module: core, sources: core.v, cluster: {latency: 0}, connect: {clk: clock, go: 0, a: 0, idle: open, y: open}}
  - {name: j, module: core, sources: core.v, cluster: {latency: 1, stall_enable: true}, connect: {clk: clock, go: 0, a: 0, idle: open, y: open}}
  - {name: k, module: other, sources: other.vhd, connect: {a: 5, y: export}}
pipes:
  - {name: p, type: u8, from: avalon_st, to: h}
  - {name: q, type: u8, from: h, to: avalon_st}
