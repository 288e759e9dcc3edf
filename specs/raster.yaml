# An NDRange kernel, in CSR version 4. It sends the address of each pixel in a rectangle.
name: raster_ip
csr: {version: 4}

kernels:
  - name: raster
    sources: [raster.v]
    ndrange: true
    args:
      - {name: stride, type: u16, description: Pixels in a line of the whole image.}

pipes:
  - {name: addresses, type: u32, packets: true, from: raster, to: avalon_st}

tests:
  - name: a task is one item
    steps:
      - launch: raster
      - expect: {pipe: addresses, data: [0], packet: true}
      - wait: raster

  - name: walks two rectangles
    steps:
      - launch:
          kernel: raster
          args: {stride: 100}
          ndrange: {global_size: [3, 2], global_offset: [10, 5]}
      - launch: {kernel: raster, ndrange: {global_size: [1, 2]}}
      - expect: {pipe: addresses, data: [510, 511, 512, 610, 611, 612], packet: true}
      - expect: {pipe: addresses, data: [0, 100], packet: true}
      - wait: raster
