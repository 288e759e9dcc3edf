name: 1st
csr: {version: 6, finish_counter_bits: 1, readbak: true}
kernels:
  - name: k
    source: [k.v]
    sources: [absent.v]
    args:
      - {name: a, type: u0}
      - {name: b, type:u8}
      - just_a_name
pipes:
  - {name: p, type: u8, from: avalon, to: k, min_capacity: 99999999999999999999}
  - {name: q, type: u8, from: k, packets: yes, to: {protocol: avalon_st, ready_latency: 65}}
  - {name: [r], type: u8, from: {protocol: usb}}
tests: {name: t}
