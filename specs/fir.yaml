# A four-tap FIR filter. It is a cluster, so the shell handles every handshake, and start and done.
name: fir_ip

kernels:
  - name: fir
    sources: [fir.v]
    cluster: {latency: 3, stall_enable: false, iterations: count}
    args:
      - {name: count, type: u16, description: Samples in a run.}
      - {name: tap0, type: i8, description: Weighs the newest sample.}
      - {name: tap1, type: i8}
      - {name: tap2, type: i8}
      - {name: tap3, type: i8}

pipes:
  - {name: samples, type: i12, from: avalon_st, to: fir}
  - {name: filtered, type: i22, from: fir, to: avalon_st}

tests:
  - name: an impulse gives the taps
    steps:
      - launch: {kernel: fir, args: {count: 6, tap0: 3, tap1: -7, tap2: 127, tap3: -128}}
      - send: {pipe: samples, data: [1, 0, 0, 0, 0, -2048]}
      - expect: {pipe: filtered, data: [3, -7, 127, -128, 0, -6144]}
      - wait: fir

  - name: the history carries over from run to run
    steps:
      - launch: {kernel: fir, args: {count: 3, tap0: 1, tap1: 1, tap2: 1, tap3: 1}}
      - launch: {kernel: fir, args: {count: 0}}
      - send: {pipe: samples, data: [1, 2, 4, 8, 16]}
      - launch: {kernel: fir, args: {count: 2, tap3: -1}}
      - expect: {pipe: filtered, data: [1, 3, 7, 13, 26]}
      - wait: fir
