//! Reads the Verilog of a design's kernels, and checks it against the spec. It needs no simulator.

mod check;
mod front_end;
pub mod ports;
mod selection;
mod shadowed_includes;

pub use check::{check_selection, declared_ports};
pub use front_end::Declared;
pub use selection::Selection;

use crate::verilog::Source;
use crate::{Design, Diagnostics};

/// Fails unless each kernel can be read, includes the files that it means to, and has the spec's ports.
pub fn check(design: &Design) -> Result<(), Diagnostics> {
    check_selection(&Selection::all(design))
}

/// The Verilog and VHDL files among the spec's `sources`.
pub fn sources(design: &Design) -> Result<Vec<Source>, Diagnostics> {
    Selection::all(design).read()
}

/// What the built-in front end finds by itself.
#[cfg(any(test, feature = "_fuzzing"))]
pub fn check_without_verilator<'a>(
    selection: &Selection<'a>,
) -> Result<front_end::Findings<'a>, Diagnostics> {
    let mut found = front_end::read(selection, &selection.unjoined())?;
    found
        .errors
        .extend(found.declared.iter().flat_map(|it| ports::mismatches(selection.design, it)));
    Ok(found)
}
