name: t
kernels:
  - {name: a, cluster: {stall_enable: true}}
  - {name: b, cluster: {latency: 0, iterations: 1.5}}
  - {name: c, args: [{name: count, type: u8}], cluster: {latency: 1, iterations: cuont}}
  - {name: d, args: [{name: count, type: f32}], cluster: {latency: 1, iterations: count}}
  - {name: e, control: autorun, cluster: {latency: 1, iterations: 1}}
  - {name: f, cluster: {latency: 1, pipelined: true}}
  - {name: g, control: streaming, cluster: {latency: 1, pipelined: true, iterations: 2}}
  - {name: h, cluster: {latency: 1}, memories: [{name: m, data_width: 8, address_width: 8}]}
  - {name: i, module: f}
  - {name: j, stall_enable: true}
