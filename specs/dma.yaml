# Copies words from one memory to another in bursts. The shell passes both ports through.
name: dma_ip

kernels:
  - name: dma
    sources: [dma.v]
    args:
      - {name: source, type: u32, description: A byte address in src.}
      - {name: destination, type: u32, description: A byte address in dst.}
      - {name: words, type: u16}
    memories:
      - {name: src, data_width: 32, address_width: 32, access: read, max_burst: 8}
      - {name: dst, data_width: 32, address_width: 32, access: write, max_burst: 8}

tests:
  - name: copies a file
    steps:
      - load: {kernel: dma, memory: src, address: 0x1000, file: dma.hex}
      - launch: {kernel: dma, args: {source: 0x1000, destination: 0x8000_0000, words: 21}}
      - wait: dma
      - compare: {kernel: dma, memory: dst, address: 0x8000_0000, file: dma.hex}

  - name: leaves the neighbours alone
    steps:
      - load: {kernel: dma, memory: src, address: 0, type: i16, data: [-1, -2, 3, 4]}
      - load: {kernel: dma, memory: dst, address: 0x40, data: [7, 7, 7]}
      - launch: {kernel: dma, args: {source: 0, destination: 0x44, words: 1}}
      - launch: {kernel: dma, args: {destination: 0x48, words: 0}}
      - wait: dma
      - compare: {kernel: dma, memory: dst, address: 0x40, data: [7, 0xfffe_ffff, 7]}
