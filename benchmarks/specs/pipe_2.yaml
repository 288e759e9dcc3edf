name: pipe_2
pipes:
  - {name: p, type: u32, min_capacity: 2, from: avalon_st, to: avalon_st}
