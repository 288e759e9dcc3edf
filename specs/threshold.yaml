# Clips each pixel of a packet to a limit. One run handles one packet.
name: threshold_ip

kernels:
  - name: threshold
    sources: [threshold.v]
    args:
      - {name: limit, type: u8, description: The brightest value that may leave.}

pipes:
  - name: pixels
    type: u8
    min_capacity: 16
    packets: true
    from: {protocol: avalon_st, ready_latency: 2}
    to: threshold
  - {name: clipped, type: u8, packets: true, from: threshold, to: avalon_st}

tests:
  - name: clips at the limit
    steps:
      - launch: {kernel: threshold, args: {limit: 200}}
      - send: {pipe: pixels, data: [10, 250, 200]}
      - expect: {pipe: clipped, data: [10, 200, 200]}
      - wait: threshold

  - name: a waiting run keeps its own limit
    steps:
      - launch: {kernel: threshold, args: {limit: 100}}
      - launch: {kernel: threshold, args: {limit: 5}}
      - send: {pipe: pixels, data: [99, 100, 101, 255]}
      - send: {pipe: pixels, data: [0, 6]}
      - expect: {pipe: clipped, data: [99, 100, 100, 100], packet: true}
      - expect: {pipe: clipped, data: [0, 5], packet: true}
      - wait: threshold
