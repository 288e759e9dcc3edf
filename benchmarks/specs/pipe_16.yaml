name: pipe_16
pipes:
  - {name: p, type: u32, min_capacity: 16, from: avalon_st, to: avalon_st}
