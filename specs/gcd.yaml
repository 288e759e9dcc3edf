# Streaming control with conduit arguments: other logic starts the kernel, so there is no bus.
name: gcd_ip

kernels:
  - name: gcd
    sources: [gcd.v]
    control: streaming
    args:
      - {name: a, type: u32}
      - {name: b, type: u32}

pipes:
  - {name: divisor, type: u32, from: gcd, to: avalon_st}

tests:
  - name: finds greatest common divisors
    steps:
      - launch: {kernel: gcd, args: {a: 1071, b: 462}}
      - launch: {kernel: gcd, args: {a: 0x8000_0000, b: 0x3000_0000}}
      - launch: {kernel: gcd, args: {a: 0, b: 17}}
      - launch: {kernel: gcd, args: {a: 4294967291, b: 4294967279}}
      - wait: gcd
      - expect: {pipe: divisor, data: [21, 0x1000_0000, 17, 1]}
