//! Read-back from a RAM, in every shape, and with planted bugs.

use super::planted_bugs::assert_caught;
use super::{assert_clean_in_lockstep, assert_passes};
use crate::Design;
use crate::sim::Engine;
use crate::testing::samples::MIRROR;

const CYCLES: u64 = 3000;

/// Padding, a word that is part full, and registers between the arguments that stay in logic.
const MIXED: &str = "
kernels:
  - {name: k, ndrange: true, args: [{name: a, type: u12}, {name: b, type: i301}, {name: c, type: bool}]}
  - {name: s, control: autorun, base: 0x1200, args: [{name: a, type: u300, atomic: false}, {name: b, type: u100}]}
globals: [{name: g, type: u16, init: 7, writer: k}]
pipes: [{name: w, type: u8, from: csr, to: k}]
";

/// More words map to the same slots than a dense RAM has room for.
fn uneven() -> String {
    let kernel = |(index, bits)| {
        format!(
            "  - {{name: k{index}, control: autorun, args: [{{name: a, type: u{bits}, atomic: false}}]}}\n"
        )
    };
    let widths = [4096].into_iter().chain([8; 40]);
    format!("kernels:\n{}", String::from_iter(widths.enumerate().map(kernel)))
}

fn spec(csr: &str, rest: &str) -> String {
    format!("name: t\ncsr: {{readback: true, {csr}}}\n{rest}")
}

pub(super) fn designs() -> impl Iterator<Item = Design> {
    let on_board = format!("board: {{name: b}}{MIXED}");
    let specs = [
        spec("version: 5", MIXED),
        spec("version: 4, bus: axi4_lite, data_width: 32", MIXED),
        spec("version: 3, data_width: 32", &on_board),
        spec("bus: axi4_lite", &on_board),
        spec("version: 5", &uneven()),
    ];
    specs.into_iter().map(|spec| Design::parse(&spec, "t.yaml").unwrap())
}

#[test]
fn every_shape_passes() {
    for design in designs() {
        assert!(design.mirror.is_some(), "{}", design.spec.text);
        assert_passes(&design, Engine::Embedded, CYCLES);
    }
}

#[test]
#[ignore = "needs verilator, make, g++, iverilog and yosys"]
fn they_lint_clean_and_the_engines_agree_on_them() {
    assert_clean_in_lockstep(designs(), CYCLES);
}

#[test]
fn bugs_in_the_ram_are_caught() {
    let (ram, wrong_word) = ("_mirror", "a read of the word");
    assert_caught(
        MIRROR,
        &[
            (ram, "!resetn || !cleared", "!resetn", "as it clears its RAM"),
            (ram, "FIRST = 0", "FIRST = 1", "as it clears its RAM"),
            (ram, "{cleared, ", "{1'b1, ", wrong_word),
            (ram, "(!cleared || ", "((!cleared && write_slot != 8) || ", "unknown"),
            (ram, " && byteenable[n]", "", wrong_word),
            (ram, " && mirrored[n]", " && mirrored[0]", wrong_word),
            (ram, " && mirrored[n]", "", wrong_word),
            (ram, "hit_q && ", "", wrong_word),
            ("_registers", " & ~mirror_padding", "", wrong_word),
            ("_avalon_mm", "write && !paused_q", "write", "of kernel `k`"),
        ],
    );
}
