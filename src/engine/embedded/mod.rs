//! The engine that needs no tool. It gives the right value in four states, or refuses by file and line.
//!
//! [`plan`] simplifies and orders the elaborated design, [`bytecode`] translates it, and [`machine`]
//! runs that.

mod bytecode;
mod machine;
mod plan;
mod registers;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use super::power_on::{Adjustable, Inspectable, Start};
use super::{Compiled, Job, room};
use crate::Diagnostics;
use crate::engine::Error;
use crate::engine::signals::Layout;
use crate::verilog::ir::{Design, Direction, Variable, VariableId};
use crate::verilog::{self, DeclaredPort, Files, MemoryFiles, Parsed};
use bytecode::Program;
use machine::{Machine, Trial};
use plan::Plan;

const MAX_MEMORY_BYTES: u64 = 1 << 30;

pub fn compile(job: &Job<'_>) -> Result<Compiled, Error> {
    verilog::with_deep_stack(|| {
        let planned = Planned::new(job)?;
        let program = Arc::new(planned.translate(job, false)?);
        Ok(compiled(Arc::new(planned.layout), program))
    })?
}

fn compiled(layout: Arc<Layout>, program: Arc<Program>) -> Compiled {
    let start = move || -> Result<Box<dyn super::Simulator>, Error> {
        // Each machine has RAMs of its own, and others may be running.
        require_room(program.memory_bytes())?;
        Ok(Box::new(Machine::new(&program)))
    };
    Compiled { layout, start: Arc::new(start) }
}

pub fn adjustable(job: &Job<'_>) -> Result<Adjustable, Error> {
    verilog::with_deep_stack(|| {
        let mut planned = Planned::new(job)?;
        let plain = Arc::new(planned.translate(job, false)?);
        let (registers, storage) = registers::list(&planned, &plain);
        let Planned { plan, generated, .. } = &mut planned;
        let processes = plan.design.processes.iter_mut();
        processes.filter(|each| !generated.contains(&each.at.file)).for_each(plan::keep_unknowns);
        // It has more instructions, and so may pass their limit.
        let symbolic = planned.translate(job, true).ok().map(Arc::new);
        let (can_be_symbolic, size) = (symbolic.is_some(), plain.code.len() as u64);
        let ordinary = compiled(Arc::new(planned.layout), Arc::clone(&plain));
        let storage = Arc::new(storage);
        let start = move |start: &Start| -> Result<Box<dyn Inspectable>, Error> {
            let program = symbolic.as_ref().filter(|_| start.is_symbolic).unwrap_or(&plain);
            require_room(program.memory_bytes())?;
            Ok(Box::new(Trial::new(program, &storage, start)))
        };
        Ok(Adjustable {
            ordinary,
            registers: registers.into(),
            can_be_symbolic,
            size,
            start: Arc::new(start),
        })
    })?
}

struct Planned {
    plan: Plan,
    layout: Layout,
    /// The variable of each of the layout's ports.
    variables: Vec<VariableId>,
    files: Files,
    /// The files that are cragen's.
    generated: rustc_hash::FxHashSet<u32>,
}

impl Planned {
    fn translate(&self, job: &Job<'_>, is_symbolic: bool) -> Result<Program, Error> {
        let is_merged = |process: &verilog::ir::Process| {
            is_symbolic
                && !process.trigger.is_power_on()
                && !self.generated.contains(&process.at.file)
        };
        let program = bytecode::translate(&self.plan, &self.layout, &self.variables, &is_merged)
            .map_err(|error| Diagnostics::from(self.files.refusal(&error)))?;
        require_room(program.memory_bytes())?;
        Ok(Program {
            files: self.files.clone(),
            memory_files: MemoryFiles::of(job.sources),
            ..program
        })
    }

    fn new(job: &Job<'_>) -> Result<Self, Error> {
        let Parsed { files, trees, unread, .. } = Parsed::new(job.sources);
        let refused =
            |error: Box<verilog::Error>| Error::Verilog(Diagnostics::from(files.refusal(&error)));
        if let Some((_, error)) = unread.into_iter().next() {
            return Err(refused(error));
        }
        let design = verilog::Elaborator::new(&trees).map_err(refused)?.design(job.top);
        let design =
            design.ok_or_else(|| Error::Build(format!("there is no module `{}`", job.top)))?;
        let design = design.map_err(refused)?;
        let generated = rustc_hash::FxHashSet::from_iter(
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
        Ok(Self { plan, layout, variables, files, generated })
    }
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
        let (name, direction) = (probe.name.clone(), Direction::Output);
        ports.push((DeclaredPort { name, direction, bits: probe.bits }, variable));
    }
    ports.extend(design.ports.iter().map(|port| (port.into(), port.variable)));
    // This is the layout's order.
    ports.sort_by(|(a, _), (b, _)| a.name.cmp(&b.name));
    let (ports, variables) = ports.into_iter().unzip();
    Ok((Layout::new(ports)?, variables))
}

fn require_room(bytes: u64) -> Result<(), Error> {
    const NEED: &str = "this design's RAMs would take the embedded engine";
    const ADVICE: &str = "use Verilator, or lower `min_capacity`";
    if bytes > MAX_MEMORY_BYTES {
        return Err(Error::TooLarge(format!("{NEED} more than 1 GiB; {ADVICE}")));
    }
    room::require(bytes, NEED, ADVICE)
}
