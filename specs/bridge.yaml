# Connects an Avalon-ST Ethernet MAC to AXI4-Stream logic, in both directions.
# It has only pipes: no kernel, and no bus.
name: bridge_ip

pipes:
  - name: rx
    description: Frames from the MAC. It holds one of 1518 bytes whole.
    type: u64
    packets: true
    uses_empty: true
    min_capacity: 190
    from: {protocol: avalon_st, ready_latency: 3, first_symbol_in_high_order_bits: true, prefix: mac_rx}
    to: {protocol: axi_stream, prefix: m_axis}
  - name: tx
    description: Frames for the MAC.
    type: u64
    packets: true
    uses_empty: true
    from: {protocol: axi_stream, prefix: s_axis}
    to: {protocol: avalon_st, ready_latency: 3, first_symbol_in_high_order_bits: true, prefix: mac_tx}

tests:
  - name: the first byte moves from the high end to the low
    steps:
      - send: {pipe: rx, data: [0x01020304_05060708, 0x090a0b00_00000000], empty: 5}
      - send: {pipe: rx, data: [0x11121314_15161718]}
      - expect: {pipe: rx, data: [0x08070605_04030201, 0x0b0a09], empty: 5, packet: true}
      - expect: {pipe: rx, data: [0x18171615_14131211], empty: 0, packet: true}

  - name: and back
    steps:
      - send: {pipe: tx, data: [0x08070605_04030201, 0x09], empty: 7}
      - expect: {pipe: tx, data: [0x01020304_05060708, 0x09000000_00000000], empty: 7, packet: true}
