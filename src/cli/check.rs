//! `cragen check`

use super::{Outcome, Status, show};
use crate::text::counted;
use crate::verilog::kernel_ports;
use crate::{Design, Diagnostics};

pub fn run(design: &Design) -> Outcome {
    require_fitting_ports(design)?;
    let parts = [
        (design.kernels.len(), "kernel"),
        (design.pipes.len(), "pipe"),
        (design.tests.len(), "test"),
    ];
    say!(
        "{}: ok ({})",
        design.spec.path.display(),
        parts.map(|(count, noun)| counted(count, noun)).join(", ")
    );
    Ok(Status::Success)
}

/// Prints the warnings, and returns the faults.
pub fn require_fitting_ports(design: &Design) -> Result<(), Diagnostics> {
    let found = kernel_ports::check(design)?.diagnostics;
    if found.has_errors() {
        return Err(found);
    }
    show(&found);
    Ok(())
}
