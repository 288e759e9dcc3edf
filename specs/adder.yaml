# Adds two arguments and leaves the sum in a register, with the register map of the adder in
# Intel's Platform Designer sample.
name: adder_ip

kernels:
  - name: adder
    sources: [adder.v]
    args:
      - {name: a, type: i32}
      - {name: b, type: i32}

pipes:
  - name: sum
    type: i32
    description: The result of the latest run.
    from: adder
    to: {protocol: csr, uses_ready: false}

tests:
  - name: adds through the driver
    steps:
      - launch: {kernel: adder, args: {a: 40, b: 2}}
      - wait: adder
      - expect: {pipe: sum, data: [42]}
      - launch: {kernel: adder, args: {b: -50}}
      - wait: adder
      - expect: {pipe: sum, data: [-10]}

  - name: adds through raw accesses
    steps:
      - write: {address: 0x80, value: 1}
      - write: {address: 0x84, value: 2}
      - write: {address: 0x08, value: 1}
      - idle: 4
      - read: {address: 0x88, expect: 3}
      - read: {address: 0x00, expect: 0x0005_0002}  # version 5, done
      - read: {address: 0x30, expect: 1}            # one finish; the read clears it
      - read: {address: 0x00, expect: 0x0005_0000}
