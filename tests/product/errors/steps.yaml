name: t
kernels: [{name: k, args: [{name: limit, type: i8}, {name: gain, type: f32}]}]
pipes:
  - {name: input, type: u8, from: avalon_st, to: k}
  - {name: output, type: u128, from: k, to: avalon_st}
tests:
  - name: wrong in every step
    steps:
      - launch: {kernel: k, args: {limit: 128, gain: 0x3f800000, limt: 1}}
      - wait: j
      - wiat: k
      - send: {pipe: output, data: [1]}
      - send: {pipe: input, data: [1.5]}
      - send: {pipe: input, data: []}
      - expect: {pipe: input, data: [1], packet: true}
      - expect: {pipe: output, data: [340282366920938463463374607431768211456]}
      - read: {address: 0xfe, expect: 0}
      - write: {address: 0x80, value: 256, bytes: 1}
      - {idle: 1, wait: k}
