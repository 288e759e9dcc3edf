//! Reads the kernels' ports with the built-in front end, and asks Verilator about those that it
//! cannot read.

use super::front_end::{self, Declared, Findings, Unread};
use super::ports;
use super::selection::Selection;
use crate::design::ports::{Direction, Port};
use crate::design::{DeclaredPorts, Kernel};
use crate::diagnostic::{Diagnostic, Errors};
use crate::tools::VERILATOR;
use crate::verilog::{DeclaredPort, PortsError, ir, verilator};
use crate::{Design, Diagnostics, disk};

/// How many lines of Verilator's report to show.
const MAX_LINES: usize = 3;

/// Like [`check`](super::check()), for some of the kernels.
pub fn check_selection(selection: &Selection<'_>) -> Result<(), Diagnostics> {
    let (declared, mut errors) = read(selection, &selection.unjoined())?;
    errors.extend(declared.iter().flat_map(|module| ports::mismatches(selection.design, module)));
    if errors.is_empty() { Ok(()) } else { Err(errors.into_iter().collect()) }
}

/// The ports of the kernels at these indexes. A stub and VHDL are left out, and so is an unchecked
/// module that the built-in front end cannot read.
pub fn declared_ports(design: &Design, kernels: &[usize], errors: &mut Errors) -> DeclaredPorts {
    let kernels = Vec::from_iter(kernels.iter().map(|&index| &design.kernels[index]));
    let (declared, found) = read(&Selection::all(design), &kernels)
        .unwrap_or_else(|all| (Vec::new(), all.into_entries()));
    found.into_iter().for_each(|error| errors.push(error));
    let port = |port: &DeclaredPort| Port::new(&port.name, direction(port.direction), port.bits);
    declared.iter().map(|it| (it.kernel.index, it.ports.iter().map(port).collect())).collect()
}

pub(super) fn direction(declared: ir::Direction) -> Direction {
    match declared {
        ir::Direction::Input => Direction::Input,
        ir::Direction::Output => Direction::Output,
        ir::Direction::Inout => Direction::Inout,
    }
}

fn read<'a>(
    selection: &Selection<'a>,
    kernels: &[&'a Kernel],
) -> Result<(Vec<Declared<'a>>, Vec<Diagnostic>), Diagnostics> {
    let Findings { mut declared, mut errors, unread } = front_end::read(selection, kernels)?;
    for unread in unread {
        match ask_verilator(selection.design, unread) {
            Ok(module) => declared.push(module),
            Err(found) => errors.extend(found),
        }
    }
    Ok((declared, errors))
}

fn ask_verilator<'a>(
    design: &Design,
    Unread { kernel, sources, error }: Unread<'a>,
) -> Result<Declared<'a>, Vec<Diagnostic>> {
    if !VERILATOR.is_installed() {
        let note = "Verilator may be able to read this, but it is not installed";
        return Err(vec![error.with_notes(vec![note.into()])]);
    }
    let report =
        match verilator::declared_ports(&kernel.module.value, &sources, &kernel.overrides()) {
            Ok(ports) => return Ok(Declared { kernel, ports, places: None }),
            Err(PortsError::Parameters(refused)) => {
                return Err(front_end::bad_parameters(design, kernel, &refused));
            }
            Err(PortsError::Unread(verilator::Error::Io(error))) => {
                disk::explain(error).to_string()
            }
            Err(PortsError::Unread(other)) => other.to_string(),
        };
    let is_reason = |line: &&str| line.starts_with("%Error") && !line.contains("Exiting");
    let mut reasons = Vec::from_iter(report.lines().filter(is_reason).take(MAX_LINES));
    if reasons.is_empty() {
        reasons.push(&report);
    }
    let notes = reasons.iter().map(|line| format!("Verilator cannot read it either: {line}"));
    Err(vec![error.with_notes(notes.collect())])
}
