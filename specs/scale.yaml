# A board for Intel's OpenCL runtime: `cragen mmd` builds it, and examples/opencl runs on it.
name: scale_ip
board: {name: simboard}

kernels:
  - name: scale
    description: Multiplies each word of a buffer by a factor, in place.
    sources: [scale.v]
    args:
      - {name: buffer, type: pointer}
      - {name: words, type: u32}
    memories:
      - {name: mem, data_width: 32, address_width: 32}

pipes:
  - {name: factor, type: u32, description: One for each run., from: csr, to: scale}
  - {name: total, type: u32, description: The sum of a run's products., from: scale, to: csr}

tests:
  - name: scales a buffer and sums it
    steps:
      - load: {kernel: scale, memory: mem, address: 0x400, data: [1, 2, 3, 4]}
      - launch: {kernel: scale, args: {buffer: 0x400, words: 3}}
      - send: {pipe: factor, data: [10]}
      - expect: {pipe: total, data: [60]}
      - wait: scale
      - compare: {kernel: scale, memory: mem, address: 0x400, data: [10, 20, 30, 4]}

  - name: a software reset ends a run
    steps:
      - launch: {kernel: scale, args: {words: 0}}
      - read: {address: 0x1000, expect: 0x0005_8000}  # status, read through the window: running
      - write: {address: 0x30, value: 0}
      - read: {address: 0x30, expect: 1}
      - read: {address: 0x1000, expect: 0x0005_0000}
