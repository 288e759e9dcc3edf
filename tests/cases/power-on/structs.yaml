name: t
kernels: [{name: k, control: autorun, sources: [structs.sv]}]
pipes:
  - {name: a, type: u8, from: avalon_st, to: k}
  - {name: b, type: u8, from: k, to: avalon_st}
tests:
  - {name: four_state, steps: [send: {pipe: a, data: [1]}, expect: {pipe: b, data: [1]}]}
  - {name: two_state, steps: [send: {pipe: a, data: [2]}, expect: {pipe: b, data: [2]}]}
  - {name: nested, steps: [send: {pipe: a, data: [3]}, expect: {pipe: b, data: [3]}]}
  - {name: port, steps: [send: {pipe: a, data: [4]}, expect: {pipe: b, data: [4]}]}
  - {name: rare, steps: [send: {pipe: a, data: [5]}, expect: {pipe: b, data: [5]}]}
