# Names that SystemRDL reserves or that cragen uses itself, values that fit no word, and a
# description in which every symbol means something in some language. Tests swap the `csr` line.
name: addrmap
csr: {version: 5}

kernels:
  - name: field
    base: 0x800
    ndrange: true
    description: &hostile "# <script>alert(1)</script> </p></td></svg><!-- ]]> &amp; &#60; a < b & c\n\
      <% print 'ran' %> <%= 1 %> `include \"x\" `define X `X */ /* // ??/ $x {{ \"\"\" '\n\
      - [b]bold[/b] [url]x[/url] [img]x[/img] [color=red] [br] [lb] [name] [*] [exit] [7:0]\n\
      [a](javascript:b) ![a](b) *a* **a** _a_ __a__ a___b___ 2 * 3 <a@b.c> \\* \\n é 漢\n\
      nul\0 esc\e del\x7f next\x85 line\u2028 flip\u202e isolate\u2066 none\uffff end\\"
    args:
      - {name: reg, type: u8, description: *hostile}
      - {name: level, type: i13}
      - {name: r, type: bool}
      - {name: status, type: u32}
      - {name: aligned, type: pointer}
      - {name: type, type: u8}
      - {name: straddles, type: u64}
      - {name: straddles_55_24, type: u24}
      - {name: work_dim, type: f32}
      - {name: a__b, type: u40}
      - {name: a_, type: u1}
      - {name: a__b_39_32, type: u16}
      - {name: widest, type: u8192, description: *hostile}
      - {name: this, type: i70, interface: conduit, description: *hostile}
    memories:
      - {name: mem, data_width: 32, address_width: 16, description: *hostile}
  - {name: shared, module: not_shared, control: autorun, args: [{name: sw, type: u3}]}
  - {name: version, control: streaming, args: [{name: hw, type: u16, interface: csr}]}
  - {name: registers}

pipes:
  - {name: status, type: u9, from: csr, to: field, description: *hostile}
  - {name: signal, type: u64, from: field, to: csr}
  - {name: looped, type: u33, from: csr, to: csr}
  - {name: gauge, type: i7, from: avalon_st, to: {protocol: csr, uses_ready: false}, description: *hostile}

globals:
  - {name: default, type: i75, init: -2, readers: [field], writer: shared, description: *hostile}
  - {name: name, type: u64, init: 0xFFFF_FFFF_FFFF_FFFD, host_access: read}
  - {name: desc, type: f32, init: 1.5, host_access: write, writer: registers}
  - {name: reset, type: bool, init: true}
