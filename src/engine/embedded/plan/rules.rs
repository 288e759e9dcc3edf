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
        Statement::walk(&process.body, &mut |statement| {
            if let Statement::Delay { femtoseconds, at } = *statement {
                delays.push((femtoseconds, at));
            }
        });
        // A block like `initial #0 state = 1;` only has to run after the other blocks.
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

/// The first writer of a variable that conflicts with an earlier one: they write the same bit, and
/// one of them `is_exclusive`. Only the writers for which `counts` holds are considered.
fn first_conflict<'a>(
    design: &'a Design,
    usages: &[Usage],
    (variable, writers): (usize, &Vec<usize>),
    is_exclusive: impl Fn(&Process) -> bool,
    counts: impl Fn(&Process) -> bool,
) -> Option<&'a Process> {
    let process = |&index: &usize| &design.processes[index];
    if writers.len() < 2 || !writers.iter().map(process).any(&is_exclusive) {
        return None;
    }
    // For each word, the bits written by a writer that must be the only one, and the bits written
    // by any.
    let mut seen = BTreeMap::<Key, [u64; 2]>::new();
    let all = (variable as u32, 0)..=(variable as u32, ANY);
    let found = writers.iter().filter(|index| counts(process(index))).find(|index| {
        let is_exclusive = is_exclusive(process(index));
        usages[**index].writes.range(all.clone()).filter(|(key, _)| key.1 != ANY).any(
            |(&key, &mask)| {
                let [exclusive, any] = seen.entry(key).or_default();
                let is_conflict = mask & if is_exclusive { *any } else { *exclusive } != 0;
                *exclusive |= if is_exclusive { mask } else { 0 };
                *any |= mask;
                is_conflict
            },
        )
    });
    found.map(|&index| &design.processes[index])
}

pub fn check_drivers(design: &Design, usages: &[Usage], writers: &[Vec<usize>]) -> Result<()> {
    for each in writers.iter().enumerate() {
        if let Some(process) = first_conflict(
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
        if let Some(process) = first_conflict(design, usages, each, is_combinational, |process| {
            !process.trigger.is_power_on()
        }) {
            let name = &design.variables[each.0].name;
            return Err(process.at.error(format!(
                "`{name}` is written by another block too, so it has two drivers"
            )));
        }
    }
    Ok(())
}

pub fn overwritable(
    design: &Design,
    usages: &[Usage],
    writers: &[Vec<usize>],
    is_shared: &[bool],
    has_delays: bool,
) -> Vec<bool> {
    let runs_later = |process: &Process| has_delays || !process.trigger.is_power_on();
    let can_be_overwritten = |(index, own): (usize, &Vec<usize>)| {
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
                || first_conflict(design, usages, (index, own), runs_later, runs_later).is_some())
    };
    writers.iter().enumerate().map(can_be_overwritten).collect()
}
