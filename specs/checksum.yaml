# A kernel written in rust_hdl. checksum.rs is the block, and `cargo run --example checksum` writes
# checksum.v from it. A run sums one packet, and leaves the result in a register with a flag.
name: checksum_ip

kernels:
  - {name: checksum, sources: [checksum.v]}

pipes:
  - {name: bytes, type: u8, packets: true, from: axi_stream, to: checksum}
  - {name: sums, type: u16, min_capacity: 3, from: checksum, to: csr}

tests:
  - name: the order of the bytes matters
    steps:
      - send: {pipe: bytes, data: [1, 2, 3]}
      - send: {pipe: bytes, data: [3, 2, 1]}
      - send: {pipe: bytes, data: [200, 100]}
      - launch: checksum
      - launch: checksum
      - launch: checksum
      - wait: checksum
      - expect: {pipe: sums, data: [0x0a06, 0x0e06, 0xf42c]}
