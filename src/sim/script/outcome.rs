//! The result of one test.

use crate::Diagnostics;

pub enum Outcome {
    /// With the cycles that its steps took, and a note for each loose end that it allows.
    Passed {
        cycles: u64,
        notes: Vec<String>,
    },
    Failed(Diagnostics),
}
