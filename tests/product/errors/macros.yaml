name: t
kernels:
  - name: k
    args:
      - {name: a, type: u128}
      - {name: A_0, type: u8}
      - {name: b_1, type: u8}
      - {name: b, type: u64}
      - {name: c, type: u8}
      - {name: c_0, type: u8}
      - {name: d_register_map_status, type: u8}
  - name: k_register_map_arg_arg_d
