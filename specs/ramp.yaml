# Two kernels from one module, in CSR version 3. The host starts one, and other logic the other.
name: ramp_ip
csr: {version: 3, data_width: 32}

kernels:
  - name: sweep
    module: ramp
    sources: [ramp.v]
    args:
      - {name: first, type: u16}
      - {name: length, type: u8}
  - name: burst
    module: ramp
    control: streaming
    downstream_stall: false
    base: 0x400
    args:
      - {name: first, type: u16}
      - {name: length, type: u8, interface: csr, description: The host sets it once for all runs.}

pipes:
  - {name: sweeps, type: u16, from: {kernel: sweep, port: out}, to: avalon_st}
  - {name: bursts, type: u16, from: {kernel: burst, port: out}, to: avalon_st}

tests:
  - name: both run at once
    steps:
      - launch: {kernel: sweep, args: {first: 10, length: 4}}
      - launch: {kernel: burst, args: {first: 500, length: 2}}
      - launch: {kernel: burst, args: {first: 900}}
      - launch: {kernel: sweep, args: {length: 0}}
      - wait: sweep
      - wait: burst
      - expect: {pipe: sweeps, data: [10, 11, 12, 13]}
      - expect: {pipe: bursts, data: [500, 501, 900, 901]}
      - read: {address: 0x400, expect: 0x0003_0000}  # under streaming control, only the version
