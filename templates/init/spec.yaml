# yaml-language-server: $schema={{ schema }}
#
# From this spec cragen writes the shell around your kernel: registers, start and done, and stream
# adapters. After an edit, `cragen check` reports every error and `cragen sim` runs the tests.

# The top module.
name: {{ name }}

# The bus through which the host accesses the registers.
csr:
  bus: avalon_mm  # or axi4_lite

# A kernel is a Verilog module of yours. The host sets its arguments, then starts a run.
kernels:
  - name: scale
    description: Multiplies samples by a factor.
    sources: [{{ source }}]  # leave this out to get a stub with the right ports
    args:
      - {name: factor, type: u8, description: What each sample is multiplied by.}
      - {name: count, type: u16, description: The samples in one run.}

# Each end of a pipe is a kernel, stream ports (avalon_st or axi_stream), or a register (csr).
pipes:
  - name: samples
    type: u8
    min_capacity: 4  # beats that it buffers while its sink is stalled
    from: avalon_st
    to: scale
  - name: scaled
    type: u16
    from: scale
    to: avalon_st

# Each test starts from reset, with random gaps and backpressure on the streams.
tests:
  - name: scales three samples
    steps:
      - launch: {kernel: scale, args: {factor: 10, count: 3}}
      - send: {pipe: samples, data: [1, 2, 255]}
      - expect: {pipe: scaled, data: [10, 20, 2550]}
      - wait: scale
