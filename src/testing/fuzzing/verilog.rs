//! A user's Verilog, as `check`, `generate` and the embedded engine read it.

use std::hint::black_box;

use super::scratch;
use crate::kernels::{self, Selection};
use crate::sim::{Engine, Model};
use crate::verilog::{Parsed, Source, with_deep_stack};
use crate::{Design, output};

const SPEC: &str = "
name: t
kernels: [{name: k, sources: [fuzzed.v], args: [{name: a, type: u8}]}]
pipes: [{name: p, type: u8, packets: true, from: avalon_st, to: k}]";

/// Verilog that includes anything but itself could name any file, and is not read.
pub fn verilog(input: &[u8]) -> bool {
    let Ok(source) = Source::read(scratch::write("fuzzed.v", input)) else { return false };
    if source.file.text.split("include").skip(1).any(|rest| !rest.starts_with(" \"fuzzed.v\"")) {
        return false;
    }
    let mut design = Design::parse(SPEC, scratch::path("t.yaml")).expect("the spec is valid");
    let sources = [source];
    let first =
        || Parsed::new(&sources).modules().find_map(|module| module.name().map(String::from));
    if let Some(first) = with_deep_stack(first).expect("a thread can start") {
        // It may be refused, but must not panic.
        black_box(Model::compile(&first, &sources, Engine::Embedded).is_ok());
        design.kernels[0].module.value = first;
    }
    output::sources::seen_from(&scratch::path("out"), &design).expect("the source can be listed");
    let findings =
        kernels::check_without_verilator(&Selection::all(&design)).expect("the source can be read");
    black_box(crate::Diagnostics::from_iter(findings.errors).to_string());
    let unread = crate::Diagnostics::from_iter(findings.unread.into_iter().map(|it| it.error));
    black_box(unread.to_string());
    unread.is_empty()
}
