# Types, fields and values whose names some language reserves, or that the drivers use themselves.
name: odd
csr: {readback: true}

types:
  - name: device
    description: &hostile "*/ /* ??/\nends in a backslash \\\n[exit] $x } { {{ \"\n\"\"\" ''' \\N\n```\nassert!(false);\n```\n<script>é</script>\n# noqa\n#error stop\n\\"
    fields:
      - {name: int, type: i64, description: *hostile}
      - {name: int_, type: u65}
      - {name: float, type: f64}
      - {name: bool, type: bool}
      - {name: list, type: "f32[40]"}
      - {name: self, type: "i129[2]"}
      - {name: type, type: pointer}
      - {name: class, type: u1}
      - {name: errno, type: i128}
      - {name: EOF, type: "bool[3][2]"}
      - {name: linux, type: u8}
      - {name: uint8_t, type: u8}
      - {name: INT8_MAX, type: u8}
      - {name: ODD_LAYOUT_ID, type: u8}
      - {name: ODD_LONG_MOST, type: long}
      - {name: odd_bus, type: bus}
      - {name: Bus, type: bus}
      - {name: mro, type: u8}
      - {name: None, type: u8}
      - {name: I, type: u8}
      - {name: l, type: u8}
      - {name: words, type: u8}
      - {name: offset, type: u8}
      - {name: pack, type: "vast[2]"}
      - {name: last, type: "u8[2][2][2][2]"}
  - name: bus
    description: *hostile
    type: u8
    values: {error: 0, self: 1, unnamed: 2, a_b: 3, a__b: 4, None: 5, name: 6, value: 7, I: 8, array: 9, default: 255}
  - {name: long, type: i64, values: {least: -9223372036854775808, most: 9223372036854775807}}
  - {name: top, type: u64, values: {top_most: 0xffff_ffff_ffff_ffff, top_one: 1, top_two: 2}}
  - {name: vast, type: i200, values: {less: -1, more: 0x1_0000_0000_0000_0000_0000_0000_0000_0000}}
  - {name: mid, type: i100, values: {less: -1}}
  - {name: fine, description: *hostile, type: u300, fraction_bits: 299}
  - {name: result, type: u8, fraction_bits: 0}
  - {name: option, fields: [{name: some, type: result}]}
  - {name: error, type: u1, values: {ok: 0, err: 1}}
  - {name: b, fields: [{name: e, type: e}]}
  - {name: e, fields: [{name: t, type: t}]}
  - {name: t, type: u2, values: {t: 1}}
  - {name: i, fields: [{name: o, type: fine}]}
  - {name: self, fields: [{name: a, type: u1}]}
  - {name: driver, fields: [{name: a, type: mid}]}
  - {name: a_b, fields: &one [{name: a, type: u1}]}
  - {name: a__b, fields: *one}
  - {name: k_args, fields: *one}
  - {name: args_k, fields: *one}
  - {name: launch_k, fields: *one}
  - {name: impl_put, fields: *one}
  - {name: pack_b, fields: *one}
  - {name: int_enum, fields: *one}
  - {name: float, fields: *one}
  - {name: u, fields: *one}
  - {name: global, type: u2, values: {g_reg: 1}}

kernels:
  - name: k
    args:
      - {name: Device, type: device}
      - {name: B, type: b}
      - {name: words, type: "top[2]", init: [top_most, top_one]}
      - {name: list, type: option}
    results:
      - {name: type, type: device, description: *hostile}
      - {name: class, type: "fine[2]"}
      - {name: self, type: error}

globals:
  - {name: g, type: b}
  - {name: h, type: vast}
  - {name: j, type: "fine[2][3]"}

pipes:
  - {name: p, type: "e[2]", from: csr, to: k}
  - {name: q, type: mid, from: k, to: csr}
