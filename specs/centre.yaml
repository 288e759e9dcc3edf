# Subtracts from each block of 16 samples its own mean. The second kernel cannot begin until the first has
# seen the whole block, so the pipe between them must hold all of it. With `min_capacity: 8` they deadlock.
name: centre_ip

kernels:
  - {name: mean, module: centre_mean, sources: [centre_mean.v], control: autorun}
  - {name: subtract, module: centre_subtract, sources: [centre_subtract.v], control: autorun}

pipes:
  - {name: samples, type: u8, from: avalon_st, to: mean}
  - {name: delayed, type: u8, min_capacity: 16, from: mean, to: subtract}
  - {name: means, type: u8, from: mean, to: subtract}
  - {name: centred, type: i9, from: subtract, to: avalon_st}

tests:
  - name: centres a block
    timeout: 1000
    steps:
      - send: {pipe: samples, data: [0, 200, 1, 199, 2, 198, 3, 197, 4, 196, 5, 195, 6, 194, 7, 193]}
      - expect: {pipe: centred, data: [-100, 100, -99, 99, -98, 98, -97, 97]}
      - expect: {pipe: centred, data: [-96, 96, -95, 95, -94, 94, -93, 93]}
