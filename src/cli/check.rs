//! `cragen check`

use super::terminal::{GOOD, painted};
use super::{Outcome, Status};
use crate::Design;
use crate::kernels;
use crate::text::counted;

pub fn run(design: &Design) -> Outcome {
    kernels::check(design)?;
    let parts = [
        (design.kernels.len(), "kernel"),
        (design.pipes.len(), "pipe"),
        (design.tests.len(), "test"),
    ];
    outln!(
        "{}: {} ({})",
        design.spec.path.display(),
        painted(GOOD, "ok"),
        parts.map(|(count, noun)| counted(count, noun)).join(", ")
    );
    Ok(Status::Success)
}
