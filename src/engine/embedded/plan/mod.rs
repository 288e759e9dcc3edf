//! Simplifies an elaborated design, refuses Verilog that would simulate differently from its
//! hardware, and orders its processes.

mod aliases;
mod combinational_loops;
mod deferred;
mod dont_cares;
mod links;
mod nets;
mod order;
mod resets;
mod rules;
mod sensitivity;
mod simplify;
mod unknowns;
mod usage;

use rustc_hash::FxHashSet;

use crate::verilog::Result;
use crate::verilog::ir::{Design, Process, VariableId};
pub use dont_cares::{DontCares, extract_dont_cares};
use simplify::Simplifier;
pub use unknowns::keep_unknowns;
pub use usage::{ANY, Usage};

pub struct Plan {
    /// The design with all calls inlined, and with no statement inside an expression.
    pub design: Design,
    /// For each variable, the one that holds its value: itself, or one that it only copies.
    pub storage: Vec<VariableId>,
    /// What each process reads and writes.
    pub usages: Vec<Usage>,
    /// For each variable, the processes that write it.
    pub writers: Vec<Vec<usize>>,
    /// For each variable, whether a write to it can be overwritten by another process, or by a `<=`
    /// of the same process.
    pub can_be_overwritten: Vec<bool>,
    /// The combinational processes. Each comes after those that feed it, unless they feed each
    /// other.
    pub combinational: Vec<usize>,
    /// The ranges of `combinational` whose processes feed each other.
    pub feedback: Vec<std::ops::Range<usize>>,
    /// The clocked processes, in the order in which those on the same edge must run.
    pub clocked: Vec<usize>,
    pub initializers: Vec<usize>,
    /// Whether an `initial` block waits, and so may write after other processes have run.
    pub has_delays: bool,
}

/// `watched` has the variables that a test bench reads.
pub fn plan(mut design: Design, watched: &[VariableId]) -> Result<Plan> {
    let mut storage = nets::join(&mut design)?;
    Simplifier::new(&mut design, &storage, FxHashSet::default()).run()?;
    let has_delays = rules::check_delays(&design)?;
    nets::resolve_drivers(&mut design, &storage)?;
    let usages = usages_of(&design);
    let writers = writers_of(&design, &usages);
    rules::check_drivers(&design, &usages, &writers)?;
    nets::float_undriven_bits(&mut design, &writers);
    resets::mark(&mut design);
    deferred::make_blocking(&mut design, &usages, &writers);

    let candidates = aliases::merge(&mut design, &usages, &writers, &mut storage);
    Simplifier::new(&mut design, &storage, candidates).run()?;
    let usages = usages_of(&design);
    let writers = writers_of(&design, &usages);
    let mut is_shared = vec![false; design.variables.len()];
    let read = usages.iter().flat_map(|usage| usage.reads.keys().map(|&(variable, _)| variable));
    let edges = design.processes.iter().flat_map(Process::edges).map(|edge| &edge.signal);
    let clocks = Usage::of_values(&design, edges).reads.into_keys().map(|(variable, _)| variable);
    let watched = watched.iter().map(|&variable| storage[variable as usize]);
    read.chain(clocks).chain(watched).for_each(|variable| is_shared[variable as usize] = true);
    rules::check_shared_writes(&design, &usages, &writers, &is_shared)?;

    let (combinational, feedback) = order::combinational(&design, &usages)?;
    let (clocked, initializers) = (
        order::clocked(&design, &usages, &writers)?,
        order::initializers(&design, &usages, &writers),
    );
    storage.extend(storage.len() as VariableId..design.variables.len() as VariableId);
    let can_be_overwritten =
        rules::overwritable(&design, &usages, &writers, &is_shared, has_delays);
    let plan = Plan {
        design,
        storage,
        usages,
        writers,
        can_be_overwritten,
        combinational,
        feedback,
        clocked,
        initializers,
        has_delays,
    };
    sensitivity::check(&plan)?;
    Ok(plan)
}

fn usages_of(design: &Design) -> Vec<Usage> {
    design.processes.iter().map(|process| Usage::of(design, &process.body)).collect()
}

fn writers_of(design: &Design, usages: &[Usage]) -> Vec<Vec<usize>> {
    let mut writers = vec![Vec::new(); design.variables.len()];
    for (index, usage) in usages.iter().enumerate() {
        usage.written.keys().for_each(|&variable| writers[variable as usize].push(index));
    }
    writers
}
