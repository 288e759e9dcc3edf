//! Refuses an incomplete sensitivity list, with which a block would not simulate as it synthesises.

use super::Plan;
use super::usage::{ANY, Key, Usage};
use crate::verilog::Result;
use crate::verilog::ir::{Direction, Trigger};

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
    let feedback_groups = plan
        .feedback
        .iter()
        .flat_map(|feedback_group| &plan.combinational[feedback_group.clone()])
        .copied();
    for index in (0..usages.len()).filter(is_source).chain(feedback_groups) {
        usages[index].written.keys().for_each(|&variable| changes[variable as usize] = true);
    }
    for usage in plan.combinational.iter().map(|&index| &usages[index]) {
        if usage.reads.keys().any(|key| changes[key.0 as usize]) {
            usage.written.keys().for_each(|&variable| changes[variable as usize] = true);
        }
    }
    changes
}

pub fn check(plan: &Plan) -> Result<()> {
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
                "this block reads `{name}`, which is missing from its sensitivity list, so simulation would differ from the hardware; use `@*`"
            )));
        }
    }
    Ok(())
}
