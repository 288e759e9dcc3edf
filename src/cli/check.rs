//! `cragen check`

use super::{Outcome, Status, show};
use crate::text::counted;
use crate::verilog::kernel_ports;
use crate::{Design, Diagnostics};

pub fn run(design: &Design) -> Outcome {
    show(&fitting_ports(design)?);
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

/// Fails with the ports that do not fit, or returns a warning for each kernel that could not be read.
pub fn fitting_ports(design: &Design) -> Result<Diagnostics, Diagnostics> {
    let found = kernel_ports::check(design)?.diagnostics;
    if found.has_errors() { Err(found) } else { Ok(found) }
}
