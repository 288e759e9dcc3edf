name: t
kernels:
  - name: k
    sources: rtl/k.sv
    include_dirs: headers
    # The generated files test MODEL_TECH, and must not see it.
    defines: {BASE: 40, HEADER: '"answer.vh"', MODEL_TECH: 1}
    parameters:
      NAME: a "b"
      SPEED: 2
      GAIN: 1.5
      OFFSET: -3
      WIDE: 0xff00000001
      TABLE: tables/entries.hex
    control: autorun
    connect: {pad: open, take: 0, value: global_value_writedata}
globals: [{name: value, type: u64, host_access: read, writer: k}]
tests: [{name: sees them, steps: [idle: 110, get: {global: value, expect: 0xc30c2aff00000001}]}]
