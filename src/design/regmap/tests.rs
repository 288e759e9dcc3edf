use std::collections::HashSet;

use crate::Design;

#[test]
fn arguments_pack_without_padding_and_blocks_align_to_their_size() {
    let yaml = "
name: t
kernels:
  - name: first
    args:
      - {name: a, type: pointer}
      - {name: b, type: u32}
      - {name: c, type: bool}
      - {name: d, type: i9}
      - {name: e, type: u64}
  - {name: second, args: [{name: wide, type: u1032}]}
  - {name: third, args: [{name: fits, type: u1024}]}
pipes:
  - {name: p, type: u72, from: first, to: {protocol: csr, uses_ready: false}}
  - {name: q, type: u8, from: {protocol: csr, uses_valid: false}, to: first}
";
    let design = Design::parse(yaml, "t.yaml").unwrap();
    assert_eq!(argument_addresses(&design, 0), [0x80, 0x88, 0x8c, 0x8d, 0x8f]);
    let pipes = design.csr_ends().map(|end| end.data.address);
    assert_eq!(Vec::from_iter(pipes), [0x98, 0xa8]);
    assert_eq!(blocks(&design), [(0, 0x100), (0x200, 0x200), (0x400, 0x100)]);
    assert_eq!(argument_addresses(&design, 1), [0x280]);
    assert_eq!(design.csr.unwrap().space.address_bits, 8);
}

#[test]
fn blocks_follow_the_highest_so_far_and_only_registers_make_one() {
    let yaml = "
name: t
csr: {version: 4, data_width: 32}
kernels:
  - {name: pinned, base: 0x1000}
  - {name: ports_only, control: streaming, args: [{name: a, type: u8}]}
  - {name: lower, base: 0x200}
  - name: mixed
    control: streaming
    args: [{name: a, type: u32, interface: csr}, {name: b, type: u32}, {name: c, type: u64, interface: csr}]
  - {name: free, control: autorun}
globals: [{name: g, type: u1}, {name: h, type: u65}, {name: i, type: u8}]
";
    let design = Design::parse(yaml, "t.yaml").unwrap();
    assert_eq!(
        blocks(&design),
        [(0x1000, 0x100), (0x200, 0x100), (0x1100, 0x100), (0x1200, 0x100)]
    );
    assert_eq!(argument_addresses(&design, 3), [0x1178, 0x117c]);
    let globals = design.globals.iter().map(|global| design.regmap[global.register].address);
    assert_eq!(Vec::from_iter(globals), [0x1208, 0x1210, 0x1220]);
    assert_eq!(design.csr.unwrap().space.address_bits, 11);
}

#[test]
fn a_flag_takes_the_boundary_after_its_data_and_pipes_with_no_kernel_follow_the_globals() {
    let yaml = "
name: t
kernels: [{name: k, args: [{name: a, type: u96}]}]
globals: [{name: g, type: u8}]
pipes:
  - {name: alone, type: u8, from: avalon_st, to: csr}
  - {name: wide, type: u72, from: csr, to: k}
  - {name: narrow, type: bool, from: k, to: csr}
  - {name: mailbox, type: u64, from: csr, to: {protocol: csr, uses_ready: false}}
";
    let design = Design::parse(yaml, "t.yaml").unwrap();
    let places = design.csr_ends().map(|end| (end.data.address, end.flag.map(|flag| flag.address)));
    let right = [
        (0x110, Some(0x118)),
        (0x90, Some(0xa0)),
        (0xa8, Some(0xb0)),
        (0x120, Some(0x128)),
        (0x130, None),
    ];
    assert_eq!(Vec::from_iter(places), right);
}

fn blocks(design: &Design) -> Vec<(u64, u64)> {
    design.regmap.spec_blocks().map(|block| (block.base, block.bytes)).collect()
}

fn argument_addresses(design: &Design, kernel: usize) -> Vec<u64> {
    let args = design.kernels[kernel].args.iter();
    args.filter_map(|arg| Some(design.regmap[arg.register?].address)).collect()
}

#[test]
fn every_register_lies_in_its_block_in_address_order_and_has_a_source_of_its_own() {
    let spec = format!("{}board: {{name: b}}", include_str!("../../../tests/control.yaml"));
    let regmap = Design::parse(&spec, "t.yaml").unwrap().regmap;
    for block in regmap.all_blocks() {
        let mut next = block.base;
        for register in &block.registers {
            assert!(register.address >= next, "{:?} overlaps the one before", register.source);
            next = register.end();
        }
        assert!(next <= block.end(), "{} is too small", block.name);
    }
    let sources = HashSet::<_>::from_iter(regmap.registers().map(|register| register.source));
    assert_eq!(sources.len(), regmap.registers().count());
}
