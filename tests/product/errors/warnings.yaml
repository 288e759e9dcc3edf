name: async
globals: [{name: g, type: u8}]
pipes: [{name: p, type: u8, from: avalon_st, to: {protocol: avalon_st, ready_latency: 27}}]
