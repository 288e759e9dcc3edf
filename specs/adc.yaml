# An ADC accepts no backpressure, and the host reads its samples at its own pace. If the host falls too
# far behind, samples are dropped, and the output adc_overflow stays high until adc_clear is raised.
name: adc_ip

kernels:
  - name: adc
    sources: [adc.v]
    control: autorun
    cluster: {latency: 2, stall_enable: true}

globals:
  - {name: zero, type: u12, init: 2048, readers: [adc], description: The code that means 0 mV.}

pipes:
  - name: codes
    type: u12
    min_capacity: 16
    from: {protocol: avalon_st, uses_ready: false, prefix: adc}
    to: adc
  - {name: millivolts, type: i16, from: adc, to: csr}

tests:
  - name: a burst of samples waits for a slow host
    steps:
      - send: {pipe: codes, data: [2048, 4095, 0, 3072, 1024, 2049, 2050, 2047]}
      - idle: 100
      - expect: {pipe: millivolts, data: [0, 1249, -1250, 625, -625, 0, 1, -1]}

  - name: the zero point moves
    steps:
      - set: {global: zero, value: 0}
      - send: {pipe: codes, data: [0, 4095]}
      - expect: {pipe: millivolts, data: [0, 2499]}
