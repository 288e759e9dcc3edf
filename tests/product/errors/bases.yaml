name: t
kernels:
  - {name: first}
  - {name: on_first, base: 0}
  - {name: odd, base: 0x1080}
  - {name: wide, base: 0x2100, args: [{name: a, type: u2048}]}
  - {name: inner, base: 0x4100}
  - {name: around, base: 0x4000, args: [{name: a, type: u2048}]}
  - {name: none, control: streaming, base: 0x8000}
  - {name: beyond, base: 0x1_0000_0000}
  - {name: top, base: 0xffff_ff00}
  - {name: after_top}
