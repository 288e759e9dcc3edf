//! `cragen lint`

use super::{Outcome, Status, check, show};
use crate::Design;
use crate::lint::{self, Verdict};

pub fn run(design: &Design) -> Outcome {
    lint::require_a_linter()?;
    show(&check::fitting_ports(design)?);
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
