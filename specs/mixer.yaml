# Structs, an array, an enum and fixed point, joined field by field to a module that has no clock.
name: mixer_ip

types:
  - {name: sample, type: i16, fraction_bits: 15}
  - {name: gain, type: i8, fraction_bits: 6}
  - {name: mode, type: u2, values: {mute: 0, sum: 1, difference: 2}}
  - {name: stereo, fields: [{name: left, type: sample}, {name: right, type: sample}]}
  - {name: mono, bits: 24, fields: [{name: level, type: sample}, {name: clipped, type: bool}]}
  - name: settings
    fields:
      - {name: mode, type: mode}
      - {name: gains, type: "gain[2]", offset: 8, description: "Left, then right."}

kernels:
  - name: mixer
    sources: [mixer.v]
    control: autorun
    cluster: {latency: 0}
    args: [{name: settings, type: settings, init: {mode: sum, gains: [0.5, 0.5]}}]
    connect:
      left: stereo_data.left
      right: stereo_data.right
      left_gain: arg_settings.gains[0]
      right_gain: arg_settings.gains[1]
      mode: arg_settings.mode
      level: mono_data.level
      clipped: mono_data.clipped

pipes:
  - {name: stereo, type: stereo, from: axi_stream, to: mixer}
  - {name: mono, type: mono, from: mixer, to: axi_stream}

tests:
  - name: averages the channels after reset
    steps:
      - send: {pipe: stereo, data: [{left: 0.5, right: -0.25}]}
      - expect: {pipe: mono, data: [{level: 0.125, clipped: false}]}
  - name: clips a large difference
    steps:
      - launch: {kernel: mixer, args: {settings: {mode: difference, gains: [1.5, 1]}}}
      - send: {pipe: stereo, data: [{left: 0.5, right: 0.25}, {left: -0.5, right: 0.5}]}
      - expect: {pipe: mono, data: [{level: 0.5, clipped: false}, {level: -1, clipped: true}]}
