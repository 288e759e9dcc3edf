# An existing module as a kernel, with no wrapper.
name: crc_ip
csr: {bus: axi4_lite, data_width: 32, errors: true}

kernels:
  - name: crc
    module: crc_engine
    sources: [crc_engine.v]
    parameters: {WIDTH: 32, POLYNOMIAL: 0x04C1_1DB7}
    handshake: busy
    args: [{name: seed, type: u32, init: 0xFFFF_FFFF}]
    results: [{name: checksum, type: u32}]
    connect:                      # the ports s_axis_* already have the right names
      clk: clock
      rst: ~resetn
      init: start
      ready: ~busy
      seed: arg_seed
      invert: 1
      crc: result_checksum
      byte_count: global_bytes_writedata
      led: export

globals:
  - {name: bytes, type: u16, host_access: read, writer: crc, description: The bytes since reset.}

pipes:
  - name: packets
    type: u8
    packets: true
    from: axi_stream
    to: {kernel: crc, port: s_axis, protocol: axi_stream}

tests:
  - name: gives the check value of CRC-32/BZIP2
    steps:
      - launch: crc
      - idle: 2
      - sample: {port: crc_led, expect: 1}
      - send: {pipe: packets, data: [0x31, 0x32, 0x33, 0x34, 0x35, 0x36, 0x37, 0x38, 0x39]}
      - wait: {kernel: crc, results: {checksum: 0xFC89_1918}}
      - get: {global: bytes, expect: 9}
      - sample: {port: crc_led, expect: 0}
