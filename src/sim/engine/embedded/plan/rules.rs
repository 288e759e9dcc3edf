//! Refuses Verilog that is illegal, or that a simulator and synthesis would read differently.

use std::collections::BTreeMap;

use super::usage::Key;
use super::{ANY, Usage};
use crate::verilog::Result;
use crate::verilog::ir::{Design, Process, Statement, Trigger};

/// Returns whether an `initial` block waits.
pub fn check_delays(design: &Design) -> Result<bool> {
    let (mut real, mut ignored) = (None, design.ignored_delay);
    for process in &design.processes {
        let mut delays = Vec::new();
        for statement in &process.body {
            statement.walk(&mut |inner| {
                if let Statement::Delay { femtoseconds, at } = *inner {
                    delays.push((femtoseconds, at));
                }
            });
        }
        for (femtoseconds, at) in delays {
            match process.trigger {
                Trigger::Combinational { .. } | Trigger::Edges(_) => ignored = Some(at),
                Trigger::Initial if femtoseconds > 0 => real = Some(at),
                Trigger::Initial => return Err(at.unsupported("`#0`")),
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
    is_sole: impl Fn(&Trigger) -> bool,
    counts: impl Fn(&Trigger) -> bool,
) -> Option<&'a Process> {
    let trigger = |&index: &usize| &design.processes[index].trigger;
    if writers.len() < 2 || !writers.iter().map(trigger).any(&is_sole) {
        return None;
    }
    // The bits of those that must be alone, and of all.
    let mut seen = BTreeMap::<Key, [u64; 2]>::new();
    let all = (variable as u32, 0)..=(variable as u32, ANY);
    let found = writers.iter().filter(|index| counts(trigger(index))).find(|index| {
        let is_sole = is_sole(trigger(index));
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
        if let Some(process) =
            clash(design, usages, each, |trigger| matches!(trigger, Trigger::Continuous), |_| true)
        {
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
        let is_combinational = |trigger: &Trigger| matches!(trigger, Trigger::Combinational { .. });
        if let Some(process) =
            clash(design, usages, each, is_combinational, |trigger| !trigger.is_power_on())
        {
            let name = &design.variables[each.0].name;
            return Err(process.at.error(format!(
                "`{name}` is written by another block too, so it has two drivers"
            )));
        }
    }
    Ok(())
}

pub fn check_sensitivity(
    design: &Design,
    usages: &[Usage],
    writers: &[Vec<usize>],
    has_delays: bool,
) -> Result<()> {
    for (process, usage) in design.processes.iter().zip(usages) {
        let Trigger::Combinational { listed: Some(listed), .. } = &process.trigger else {
            continue;
        };
        let listed = Usage::of_values(design, listed).reads;
        let is_listed = |(variable, word), mask: u64| {
            let any = listed.get(&(variable, ANY));
            mask & !any.or(listed.get(&(variable, word))).unwrap_or(&0) == 0
        };
        // Such as a ROM.
        let is_fixed = |variable: u32| {
            let writers = &writers[variable as usize];
            !has_delays
                && !writers.is_empty()
                && writers.iter().all(|&index| design.processes[index].trigger.is_power_on())
        };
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

/// For each edge of each clocked process, whether it is an asynchronous reset: one of several, and
/// tested by the block itself.
pub fn resets(design: &Design, usages: &[Usage]) -> Vec<bool> {
    let mut all = Vec::new();
    for (process, usage) in design.processes.iter().zip(usages) {
        let Trigger::Edges(edges) = &process.trigger else { continue };
        for edge in edges {
            let is_tested = || {
                let own = Usage::of_values(design, [&edge.signal]).reads;
                own.iter()
                    .any(|(key, mask)| usage.reads.get(key).is_some_and(|read| read & mask != 0))
            };
            let is_one_way =
                || edges.iter().filter(|other| other.signal == edge.signal).count() == 1;
            all.push(edges.len() > 1 && is_tested() && is_one_way());
        }
    }
    all
}
