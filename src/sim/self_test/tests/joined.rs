//! What existing modules need: other handshakes, results, offsets, error responses and AXI ends.

use super::{assert_clean_in_lockstep, assert_passes, sample};
use crate::Design;
use crate::sim::Engine;
use crate::testing::samples::{
    AP_CTRL_HS, AVALON_ERRORS, AXI_ERRORS, BUSY, KERNEL_ENDS, OPTIONAL_PORTS, UNFRAMED,
};

const CYCLES: u64 = 1500;
const SPEC: &str = include_str!("../../../../tests/joined.yaml");

/// The shared spec with other settings in its `csr` line.
fn with_settings(settings: &str) -> Design {
    let line = SPEC.lines().find(|line| line.starts_with("csr:")).unwrap();
    Design::parse(&SPEC.replace(line, &format!("csr: {{{settings}}}")), "tests/joined.yaml")
        .unwrap()
}

/// Each value of each setting, with and without `errors`.
pub(super) fn designs() -> impl Iterator<Item = Design> {
    let settings = [
        "errors: true, readback: true",
        "errors: true, bus: axi4_lite, version: 4",
        "data_width: 32, readback: true, readback_ram: false",
        "errors: true, bus: axi4_lite, data_width: 32, readback: true, version: 3",
        "errors: true, data_width: 32",
        "bus: axi4_lite",
    ];
    settings.into_iter().map(with_settings)
}

#[test]
fn they_pass_on_every_bus_width_and_version() {
    assert!(designs().any(|design| design.mirror.is_some()));
    designs().for_each(|design| assert_passes(&design, Engine::Embedded, CYCLES));
}

#[test]
fn the_samples_pass() {
    for spec in [BUSY, AP_CTRL_HS, AVALON_ERRORS, AXI_ERRORS, KERNEL_ENDS, UNFRAMED, OPTIONAL_PORTS]
    {
        assert_passes(&Design::parse(spec, "t.yaml").unwrap(), Engine::Embedded, CYCLES);
    }
}

#[test]
#[ignore = "needs verilator, make, g++, iverilog and yosys"]
fn they_lint_clean_and_the_engines_agree_on_them() {
    assert_clean_in_lockstep(sample(designs()), CYCLES);
}
