//! Refuses Verilog that is illegal, or that a simulator and synthesis would read differently.

use std::collections::BTreeMap;

use super::usage::Key;
use super::{ANY, Plan, Usage};
use crate::verilog::Result;
use crate::verilog::ir::{Design, Direction, Edge, Expr, Process, Statement, Trigger};

/// Returns whether an `initial` block waits.
pub fn check_delays(design: &Design) -> Result<bool> {
    let (mut real, mut ignored) = (None, design.ignored_delay);
    for process in &design.processes {
        let mut delays = Vec::new();
        Statement::walk(&process.body, &mut |statement| {
            if let Statement::Delay { femtoseconds, at } = *statement {
                delays.push((femtoseconds, at));
            }
        });
        // As in `initial #0 state = 1;`, which only has to come after the other blocks.
        let only_sets = || {
            process.body.iter().all(|statement| match statement {
                Statement::Assign { .. } => {
                    statement.expressions().all(|expr| expr.constant().is_some())
                }
                other => matches!(other, Statement::Delay { femtoseconds: 0, .. }),
            })
        };
        if !delays.is_empty() && matches!(process.trigger, Trigger::Initial) && only_sets() {
            continue;
        }
        for (femtoseconds, at) in delays {
            match process.trigger {
                Trigger::Combinational { .. } | Trigger::Edges(_) => ignored = Some(at),
                Trigger::Initial if femtoseconds > 0 => real = Some(at),
                Trigger::Initial => {
                    return Err(at.unsupported("`#0` in a block that does more than set constants"));
                }
                _ => return Err(at.unsupported("a delay in a function")),
            }
        }
    }
    match real.filter(|_| ignored.is_some()) {
        Some(at) => Err(at.unsupported("a delay in an `initial` block, in a design with delays on assignments, fractions of a time unit, or `timeunit`")),
        None => Ok(real.is_some()),
    }
}

/// The first of a variable's writers that shares a bit with an earlier one, where the two may not.
fn clash<'a>(
    design: &'a Design,
    usages: &[Usage],
    (variable, writers): (usize, &Vec<usize>),
    is_sole: impl Fn(&Process) -> bool,
    counts: impl Fn(&Process) -> bool,
) -> Option<&'a Process> {
    let process = |&index: &usize| &design.processes[index];
    if writers.len() < 2 || !writers.iter().map(process).any(&is_sole) {
        return None;
    }
    // The bits of those that must be alone, and of all.
    let mut seen = BTreeMap::<Key, [u64; 2]>::new();
    let all = (variable as u32, 0)..=(variable as u32, ANY);
    let found = writers.iter().filter(|index| counts(process(index))).find(|index| {
        let is_sole = is_sole(process(index));
        usages[**index].writes.range(all.clone()).filter(|(key, _)| key.1 != ANY).any(
            |(&key, &mask)| {
                let [sole, any] = seen.entry(key).or_default();
                let is_clash = mask & if is_sole { *any } else { *sole } != 0;
                *sole |= if is_sole { mask } else { 0 };
                *any |= mask;
                is_clash
            },
        )
    });
    found.map(|&index| &design.processes[index])
}

pub fn check_drivers(design: &Design, usages: &[Usage], writers: &[Vec<usize>]) -> Result<()> {
    for each in writers.iter().enumerate() {
        if let Some(process) = clash(
            design,
            usages,
            each,
            |process| process.driven().iter().any(|place| place.variable as usize == each.0),
            |_| true,
        ) {
            let name = &design.variables[each.0].name;
            return Err(process.at.error(format!(
                "`{name}` is written by a block, and driven by `assign` or a port too"
            )));
        }
    }
    Ok(())
}

/// Blocks may share a variable that each writes before it reads, such as a loop's counter.
pub fn check_shared_writes(
    design: &Design,
    usages: &[Usage],
    writers: &[Vec<usize>],
    is_shared: &[bool],
) -> Result<()> {
    for each in writers.iter().enumerate().filter(|(variable, _)| is_shared[*variable]) {
        let is_combinational = |process: &Process| process.trigger.is_combinational();
        if let Some(process) =
            clash(design, usages, each, is_combinational, |process| !process.trigger.is_power_on())
        {
            let name = &design.variables[each.0].name;
            return Err(process.at.error(format!(
                "`{name}` is written by another block too, so it has two drivers"
            )));
        }
    }
    Ok(())
}

pub fn contested(
    design: &Design,
    usages: &[Usage],
    writers: &[Vec<usize>],
    is_shared: &[bool],
    has_delays: bool,
) -> Vec<bool> {
    let runs_later = |process: &Process| has_delays || !process.trigger.is_power_on();
    let is_contested = |(index, own): (usize, &Vec<usize>)| {
        let variable = index as u32;
        let later = || {
            own.iter()
                .filter(|&&writer| runs_later(&design.processes[writer]))
                .map(|&writer| &usages[writer])
        };
        is_shared[index]
            && (later()
                .map(|usage| &usage.written[&variable])
                .any(|writes| writes.is_blocking && writes.is_deferred)
                || later().count() > 1
                    && later().any(|usage| usage.writes.contains_key(&(variable, ANY)))
                || clash(design, usages, (index, own), runs_later, runs_later).is_some())
    };
    writers.iter().enumerate().map(is_contested).collect()
}

/// For each variable, whether it can change after power-on. A ROM cannot.
fn changing(plan: &Plan) -> Vec<bool> {
    let Plan { design, usages, .. } = plan;
    let mut changes = vec![false; design.variables.len()];
    let inputs = design.ports.iter().filter(|port| port.direction == Direction::Input);
    inputs.for_each(|port| changes[plan.storage[port.variable as usize] as usize] = true);
    let is_source = |index: &usize| match &design.processes[*index].trigger {
        trigger if trigger.is_power_on() => plan.has_delays,
        trigger => !trigger.is_combinational(),
    };
    let rings = plan.feedback.iter().flat_map(|ring| &plan.combinational[ring.clone()]).copied();
    for index in (0..usages.len()).filter(is_source).chain(rings) {
        usages[index].written.keys().for_each(|&variable| changes[variable as usize] = true);
    }
    for usage in plan.combinational.iter().map(|&index| &usages[index]) {
        if usage.reads.keys().any(|key| changes[key.0 as usize]) {
            usage.written.keys().for_each(|&variable| changes[variable as usize] = true);
        }
    }
    changes
}

pub fn check_sensitivity(plan: &Plan) -> Result<()> {
    let (design, changes) = (&plan.design, changing(plan));
    for (process, usage) in design.processes.iter().zip(&plan.usages) {
        let Trigger::Combinational { listed: Some(listed), .. } = &process.trigger else {
            continue;
        };
        let listed = Usage::of_values(design, listed).reads;
        let is_listed = |(variable, word), mask: u64| {
            let any = listed.get(&(variable, ANY));
            mask & !any.or(listed.get(&(variable, word))).unwrap_or(&0) == 0
        };
        // What the block itself writes is a temporary value or a latch.
        let is_fixed =
            |variable: u32| !changes[variable as usize] || usage.written.contains_key(&variable);
        let is_whole_array = |variable: u32| {
            let declared = design.variable(variable);
            let words = listed.range((variable, 0)..(variable, ANY)).count();
            words == declared.elements as usize * declared.initial.words.len()
        };
        let is_missing = |&(&key, &mask): &(&Key, &u64)| {
            !(is_listed(key, mask) || is_fixed(key.0) || key.1 == ANY && is_whole_array(key.0))
        };
        if let Some(((variable, _), _)) = usage.reads.iter().find(is_missing) {
            let name = &design.variable(*variable).name;
            return Err(process.at.error(format!(
                "this block reads `{name}`, which its sensitivity list lacks, so it would not simulate as its hardware works; use `@*`"
            )));
        }
    }
    Ok(())
}

/// An asynchronous reset is one of a block's edges that the block tests. If it tests all of them, the
/// last is its clock.
pub fn mark_resets(design: &mut Design) {
    for index in 0..design.processes.len() {
        let (process, mut tests) = (&design.processes[index], Vec::new());
        if process.edges().len() < 2 {
            continue;
        }
        Statement::walk(&process.body, &mut |statement| tests.extend(statement.expressions()));
        let first_test = |edge: &Edge| {
            let own = Usage::of_values(design, [&edge.signal]).reads;
            let is_test = |&test: &&Expr| {
                let read = Usage::of_values(design, [test]).reads;
                own.keys().any(|key| Usage::overlap(&own, &read, key.0))
            };
            let is_one_way =
                process.edges().iter().filter(|other| other.signal == edge.signal).count() == 1;
            tests.iter().position(is_test).filter(|_| is_one_way).unwrap_or(usize::MAX)
        };
        let places = Vec::from_iter(process.edges().iter().map(first_test));
        let last = places.iter().copied().max();
        if let Trigger::Edges(edges) = &mut design.processes[index].trigger {
            edges
                .iter_mut()
                .zip(places)
                .for_each(|(edge, place)| edge.is_reset = Some(place) != last);
        }
    }
}
