//! The faults that drawn names and options have shown, each at its smallest.

use super::campaign::Check;

/// Verilator holds the names inside a function against the top module's, and loses a function's
/// scope in a design named `TOP`. So no template has one.
#[test]
#[ignore = "needs verilator, iverilog and yosys"]
fn a_design_may_be_named_like_a_variable_deep_inside_it() {
    for name in ["count", "bytes_above", "TOP"] {
        let pipe =
            "name: p, type: u16, packets: true, uses_empty: true, from: axi_stream, to: avalon_st";
        assert_eq!(Check::Lint.run(&format!("{{name: {name}, pipes: [{{{pipe}}}]}}"), 0), Ok(()));
    }
}
