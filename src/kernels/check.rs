//! Checks the kernels with the built-in front end, and asks Verilator about those that it cannot
//! read.

use super::front_end::{self, Findings, Unread};
use super::ports;
use super::selection::Selection;
use crate::diagnostic::{Code, Diagnostic};
use crate::tools::VERILATOR;
use crate::verilog::{PortsError, verilator};
use crate::{Design, Diagnostics, disk};

/// How many lines of Verilator's report to show.
const MAX_LINES: usize = 3;

/// Like [`check`](super::check()), for some of the kernels.
pub fn check_selection(selection: &Selection<'_>) -> Result<(), Diagnostics> {
    let design = selection.design;
    let Findings { mut errors, unread } = front_end::check(selection)?;
    errors.extend(unread.into_iter().flat_map(|unread| ask_verilator(design, unread)));
    if errors.is_empty() { Ok(()) } else { Err(errors.into_iter().collect()) }
}

fn ask_verilator(
    design: &Design,
    Unread { kernel, sources, error }: Unread<'_>,
) -> Vec<Diagnostic> {
    if !VERILATOR.is_installed() {
        return vec![error.with_notes(vec![
            "Verilator may be able to read this, but it is not installed".into(),
        ])];
    }
    match verilator::declared_ports(&kernel.module.value, &sources, &[]) {
        Ok(declared) => {
            let mismatches = ports::mismatches(design, kernel, &declared).into_iter();
            let at = kernel.module.span;
            mismatches
                .map(|it| {
                    Diagnostic::new(Code::PortMismatch, &design.spec, at, it.message, it.help)
                })
                .collect()
        }
        Err(refusal) => {
            let report = match refusal {
                PortsError::Unread(verilator::Error::Io(error)) => disk::explain(error).to_string(),
                PortsError::Unread(other) => other.to_string(),
                PortsError::Parameters(refused) => {
                    format!("{}; {}", refused[0].message(&kernel.module.value), refused[0].help())
                }
            };
            let is_reason = |line: &&str| line.starts_with("%Error") && !line.contains("Exiting");
            let mut reasons = Vec::from_iter(report.lines().filter(is_reason).take(MAX_LINES));
            if reasons.is_empty() {
                reasons.push(&report);
            }
            let notes =
                reasons.iter().map(|line| format!("Verilator cannot read it either: {line}"));
            vec![error.with_notes(notes.collect())]
        }
    }
}
