//! The engine that needs no tool. It gives the right value in four states, or refuses by file and line.
//!
//! [`plan`] simplifies and orders the elaborated design, [`bytecode`] translates it, and [`machine`]
//! runs that.

mod bytecode;
mod machine;
mod plan;

use std::sync::Arc;

use super::{Compiled, Job, inout_error, room};
use crate::Diagnostics;
use crate::design::ports::Direction;
use crate::sim::Error;
use crate::sim::signals::Layout;
use crate::verilog::ir::{Design, Variable, VariableId};
use crate::verilog::{self, Parsed, kernel_ports};
use machine::Machine;

const MAX_MEMORY_BYTES: u64 = 1 << 30;

pub fn compile(job: &Job<'_>) -> Result<Compiled, Error> {
    let (layout, program) = verilog::with_deep_stack(|| translate(job))??;
    let program = Arc::new(program);
    let start = move || -> Result<Box<dyn super::Simulator>, Error> {
        // Each machine has RAMs of its own, and others may be running.
        require_room(program.memory_bytes())?;
        Ok(Box::new(Machine::new(&program)))
    };
    Ok(Compiled { layout: Arc::new(layout), start: Arc::new(start) })
}

fn translate(job: &Job<'_>) -> Result<(Layout, bytecode::Program), Error> {
    let Parsed { files, trees, error, .. } = Parsed::new(job.sources);
    let refused =
        |error: Box<verilog::Error>| Error::Verilog(Diagnostics::from(files.refusal(&error)));
    if let Some(error) = error {
        return Err(refused(error));
    }
    let design = verilog::Elaborator::new(&trees).map_err(refused)?.design(job.top);
    let design = design.ok_or_else(|| Error::Build(format!("there is no module `{}`", job.top)))?;
    let design = design.map_err(refused)?;
    let generated = Vec::from_iter(
        trees.iter().filter(|tree| tree.is_generated).map(|tree| tree.root().at().file),
    );
    let is_generated = |at: verilog::Location| generated.contains(&at.file);
    drop(trees);
    let (layout, variables) = ports(job, &design)?;
    let bytes = |each: &Variable| {
        u64::from(each.elements) * each.initial.words.len() as u64 * bytecode::SLOT_BYTES
    };
    if let Some(huge) = design
        .variables
        .iter()
        .find(|each| bytes(each) > MAX_MEMORY_BYTES && !is_generated(each.at))
    {
        return Err(refused(huge.at.unsupported("an array that takes more than 1 GiB")));
    }
    require_room(design.variables.iter().map(bytes).sum())?;
    let outputs = layout.ports.iter().zip(&variables).filter(|((_, port), _)| !port.is_input());
    let plan = plan::plan(design, &Vec::from_iter(outputs.map(|(_, &variable)| variable)))
        .map_err(refused)?;
    let program =
        bytecode::translate(&plan, &layout, &variables, files.clone()).map_err(refused)?;
    require_room(program.memory_bytes())?;
    Ok((layout, program))
}

/// The top module's ports and the probed wires, with the variable of each.
fn ports(job: &Job<'_>, design: &Design) -> Result<(Layout, Vec<VariableId>), Error> {
    let mut signals = rustc_hash::FxHashMap::default();
    for scope in rustc_hash::FxHashSet::from_iter(job.probes.iter().map(|probe| &*probe.scope)) {
        let is_it = |&id: &usize| {
            scope.ends_with(&design.scopes[id].name) && design.path(id).join(".") == scope
        };
        for signal in
            (0..design.scopes.len()).filter(is_it).flat_map(|id| &design.scopes[id].signals)
        {
            signals.insert((scope, &*design.variable(signal.variable).name), signal.variable);
        }
    }
    let mut ports = Vec::new();
    for probe in job.probes {
        let unreachable =
            || Error::Build(format!("the embedded engine cannot reach `{}`", probe.name));
        let variable = *signals.get(&(&*probe.scope, &*probe.name)).ok_or_else(unreachable)?;
        ports.push(((probe.name.clone(), Direction::Output, probe.bits), variable));
    }
    for port in &design.ports {
        let direction =
            kernel_ports::direction(port.direction).ok_or_else(|| inout_error(&port.name))?;
        ports.push(((port.name.clone(), direction, port.bits), port.variable));
    }
    // As the layout will be.
    ports.sort();
    let (ports, variables) = ports.into_iter().unzip();
    Ok((Layout::new(ports), variables))
}

fn require_room(bytes: u64) -> Result<(), Error> {
    const NEED: &str = "this design's RAMs would take the embedded engine";
    const ADVICE: &str = "use Verilator, or lower `min_capacity`";
    if bytes > MAX_MEMORY_BYTES {
        return Err(Error::TooLarge(format!("{NEED} more than 1 GiB; {ADVICE}")));
    }
    room::require(bytes, NEED, ADVICE)
}
