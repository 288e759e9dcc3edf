# Registers with gaps between them, on a bus that refuses an access to a gap.
name: errors_ip
csr: {bus: axi4_lite, data_width: 32, errors: true, readback: true}
kernels:
  - name: k
    args:
      - {name: gain, type: u16, init: 0x1234}
      - {name: limit, type: u8, offset: 9}
    results: [{name: sum, type: u32}]
