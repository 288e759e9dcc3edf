//! `cragen lint`

use super::{Outcome, Status, show};
use crate::Design;
use crate::lint::{self, Verdict};
use crate::verilog::kernel_ports;

pub fn run(design: &Design) -> Outcome {
    lint::require_a_linter()?;
    show(&kernel_ports::require_fit(design)?.diagnostics);
    let mut status = Status::Success;
    for (tool, verdict) in lint::lint(design)? {
        let (name, program) = (&design.name, tool.program);
        match verdict {
            Verdict::Clean => say!("{name}: {program}: clean"),
            Verdict::NotInstalled => {
                say!("{name}: {program}: skipped, as the package `{program}` is not installed")
            }
            Verdict::Findings(text) => {
                complain!("error: {program} found faults in {name}:\n{text}");
                status = Status::Failed;
            }
        }
    }
    Ok(status)
}
