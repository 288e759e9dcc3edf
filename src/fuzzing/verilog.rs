//! A user's Verilog, as `check` and `generate` read it.

use std::hint::black_box;

use super::scratch;
use crate::verilog::{Parsed, Source, kernel_ports};
use crate::{Design, output};

const SPEC: &str = "
name: t
kernels: [{name: k, sources: [fuzzed.v], args: [{name: a, type: u8}]}]
pipes: [{name: p, type: u8, packets: true, from: avalon_st, to: k}]";

/// Verilog that includes anything but itself could name any file, and is not read.
pub fn verilog(input: &[u8]) -> bool {
    let Ok(source) = Source::read(scratch::write("fuzzed.v", input)) else { return false };
    if source.0.text.split("include").skip(1).any(|rest| !rest.starts_with(" \"fuzzed.v\"")) {
        return false;
    }
    let mut design = Design::parse(SPEC, scratch::path("t.yaml")).expect("the spec is sound");
    if let Some(first) = Parsed::new(&[source]).modules().next() {
        design.kernels[0].module.value.clone_from(&first.name.name);
    }
    output::sources::seen_from(&scratch::path("out"), &design).expect("the source can be listed");
    let findings = kernel_ports::check(&design).expect("the source can be read");
    black_box(findings.diagnostics.to_string());
    findings.unchecked.is_empty()
}
