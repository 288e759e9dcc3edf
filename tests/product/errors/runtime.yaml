# cragen mmd
name: t
board: {name: b}
kernels: [{name: k, control: streaming}]
pipes: [{name: p, type: u8, packets: true, from: avalon_st, to: k}]
globals: [{name: g, type: u8}]
