name: pipe_512
pipes:
  - {name: p, type: u32, min_capacity: 512, from: avalon_st, to: avalon_st}
