//! Simplifies an elaborated design, refuses what would not run as hardware does, and puts its
//! processes in order.

mod aliases;
mod combinational_loops;
mod deferred;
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
use simplify::Simplifier;
pub use unknowns::keep_unknowns;
pub use usage::{ANY, Usage};

pub struct Plan {
    /// It has no call left, and no expression with statements in it.
    pub design: Design,
    /// For each variable, the one that holds its value: itself, or one that it only copies.
    pub storage: Vec<VariableId>,
    /// For each process.
    pub usages: Vec<Usage>,
    /// For each variable, the processes that write it.
    pub writers: Vec<Vec<usize>>,
    /// For each variable, whether what one process writes there can be undone, by another or by itself.
    pub is_contested: Vec<bool>,
    /// Each comes after those that feed it, unless they also feed each other.
    pub combinational: Vec<usize>,
    /// Among those, each run of processes that feed each other.
    pub feedback: Vec<std::ops::Range<usize>>,
    /// In the order in which those of one edge must run.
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
    let is_contested = rules::contested(&design, &usages, &writers, &is_shared, has_delays);
    let plan = Plan {
        design,
        storage,
        usages,
        writers,
        is_contested,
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
