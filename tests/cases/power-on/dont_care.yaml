name: t
kernels: [{name: k, control: autorun, sources: [dont_care.sv]}]
pipes:
  - {name: a, type: u8, from: avalon_st, to: k}
  - {name: b, type: u8, from: k, to: avalon_st}
tests:
  - {name: in_reset, steps: [send: {pipe: a, data: [1]}, expect: {pipe: b, data: [1]}]}
  - {name: at_once, steps: [send: {pipe: a, data: [2]}, expect: {pipe: b, data: [2]}]}
  - {name: in_initial, steps: [send: {pipe: a, data: [3]}, expect: {pipe: b, data: [3]}]}
  - {name: partly, steps: [send: {pipe: a, data: [4]}, expect: {pipe: b, data: [4]}]}
  - {name: by_parameter, steps: [send: {pipe: a, data: [5]}, expect: {pipe: b, data: [5]}]}
  - {name: wide, steps: [send: {pipe: a, data: [6]}, expect: {pipe: b, data: [6]}]}
  - {name: ram, steps: [send: {pipe: a, data: [7]}, expect: {pipe: b, data: [7]}]}
  - {name: declared, steps: [send: {pipe: a, data: [8]}, expect: {pipe: b, data: [8]}]}
  - {name: through_logic, steps: [send: {pipe: a, data: [9]}, expect: {pipe: b, data: [9]}]}
  - {name: harmless, steps: [send: {pipe: a, data: [10]}, expect: {pipe: b, data: [10]}]}
