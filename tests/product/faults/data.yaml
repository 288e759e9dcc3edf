name: t
pipes: [{name: p, type: u16, from: avalon_st, to: avalon_st}]
tests:
  - name: wrong in every file
    steps:
      - send: {pipe: p, file: wrong.hex}
      - send: {pipe: p, file: wrong.hex, format: binary}
