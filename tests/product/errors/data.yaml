name: t
pipes: [{name: p, type: u16, from: avalon_st, to: avalon_st}]
tests:
  - name: wrong in every file
    steps:
      - send: {pipe: p, file: wrong.hex}
      - send: {pipe: p, file: wrong.hex, format: binary}
      - send: {pipe: p, file: samples.txt}
      - send: {pipe: p, file: wrong.hex, column: 1}
      - send: {pipe: p, file: table.csv}
      - send: {pipe: p, file: table.csv, column: cuont}
      - send: {pipe: p, file: table.csv, column: count}
      - send: {pipe: p, file: table.csv, column: gain}
