//! The check that every command makes of the kernels' Verilog, with Verilator as the second reader.

use crate::diagnostic::{Code, Diagnostic};
use crate::engine;
use crate::tools::VERILATOR;
use crate::verilog::kernel_ports::{self, Findings, Unread};
use crate::{Design, Diagnostics};

/// Of Verilator's report.
const MOST_LINES: usize = 3;

/// Fails unless each kernel can be read, includes the files that it means to, and has the spec's ports.
pub fn check_kernels(design: &Design) -> Result<(), Diagnostics> {
    let Findings { mut errors, unread } = kernel_ports::check(design)?;
    errors.extend(unread.into_iter().flat_map(|unread| ask_verilator(design, unread)));
    if errors.is_empty() { Ok(()) } else { Err(errors.into_iter().collect()) }
}

fn ask_verilator(
    design: &Design,
    Unread { kernel, sources, error }: Unread<'_>,
) -> Vec<Diagnostic> {
    if !VERILATOR.is_installed() {
        return vec![error.with_notes(vec!["Verilator reads more, but is not installed".into()])];
    }
    match engine::declared_ports(&kernel.module.value, &sources) {
        Ok(declared) => {
            let misfits = kernel_ports::misfits(design, kernel, &declared).into_iter();
            let at = kernel.module.span;
            misfits
                .map(|it| Diagnostic::new(Code::PortMisfit, &design.spec, at, it.message, it.help))
                .collect()
        }
        Err(refusal) => {
            let report = refusal.to_string();
            let is_reason = |line: &&str| line.starts_with("%Error") && !line.contains("Exiting");
            let mut reasons = Vec::from_iter(report.lines().filter(is_reason).take(MOST_LINES));
            if reasons.is_empty() {
                reasons.push(&report);
            }
            let notes =
                reasons.iter().map(|line| format!("Verilator cannot read it either: {line}"));
            vec![error.with_notes(notes.collect())]
        }
    }
}
