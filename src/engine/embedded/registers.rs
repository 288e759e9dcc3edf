//! Finds the variables whose values at power-on could matter.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::bytecode::Program;
use super::machine::{Storage, Stored};
use super::plan::{DontCares, Plan, Usage};
use super::planned::Planned;
use crate::engine::power_on::Register;
use crate::verilog::ir::{Process, Signal, Trigger, VariableId, VariableKind};
use crate::verilog::logic::Word;

/// Returns the user's registers, and the storage of every register, including the shell's.
pub fn list(
    planned: &Planned,
    program: &Program,
    dont_cares: &DontCares,
) -> (Vec<Register>, Storage) {
    let (plan, design) = (&planned.plan, &planned.plan.design);
    let edges = design.processes.iter().flat_map(Process::edges).map(|edge| &edge.signal);
    let clocks = Usage::of_values(design, edges);
    let usages = plan.usages.iter().chain([&clocks]);
    let read = FxHashSet::from_iter(usages.flat_map(|usage| usage.reads.keys().map(|key| key.0)));
    let has_hidden_state = plan.usages.iter().any(|usage| usage.has_hidden_state);
    let signals = design.scopes.iter().enumerate().flat_map(|(scope, each)| {
        each.signals.iter().map(move |signal| (signal.variable, (scope, &signal.dimensions)))
    });
    let signals = FxHashMap::from_iter(signals);

    let (mut registers, mut storage) = (Vec::<Register>::new(), Vec::new());
    for (variable, id) in design.variables.iter().zip(0..) {
        let is_two_state = variable.initial.is_all(Word::ZERO) && !design.preset.contains(&id);
        let has_x = variable.initial.words.iter().any(|word| word.unknown & !word.bits != 0);
        let target = dont_cares.get(&id);
        let holds_state = match variable.kind {
            _ if target.is_some() => true,
            _ if variable.name.is_empty() || plan.storage[id as usize] != id => false,
            VariableKind::Variable if read.contains(&id) => {
                is_clocked(plan, id) || has_x && !is_logic(plan, id)
            }
            VariableKind::Static => has_hidden_state && has_x,
            _ => false,
        };
        if !holds_state {
            continue;
        }
        let count = variable.elements as usize * variable.initial.words.len();
        let first_slot = program.first_slots[id as usize] as usize;
        let mut stored = Stored {
            slots: first_slot..first_slot + count,
            bits: variable.initial.width,
            is_two_state,
            register: None,
        };
        if !planned.generated.contains(&variable.at.file) {
            let first = registers.last().map_or(0, |last| last.words.end);
            let signal = signals.get(target.unwrap_or(&id));
            stored.register = Some((registers.len(), first));
            registers.push(Register {
                name: variable.name.to_string(),
                scope: signal.map(|&(scope, _)| design.path(scope).join(".")).unwrap_or_default(),
                declaration: Some((
                    planned.files.0[variable.at.file as usize].clone(),
                    variable.at.span(),
                )),
                bits: variable.initial.width,
                lowest: signal.filter(|(_, sizes)| sizes.len() == 1).map(|(_, sizes)| sizes[0].0),
                is_two_state,
                is_dont_care: target.is_some(),
                words: first..first + count,
            });
        }
        storage.push(stored);
    }
    (registers, Storage { registers: storage, wires: top_wires(planned, program) })
}

/// An output that is not driven, or is a constant X, shows here and in no register.
fn top_wires(planned: &Planned, program: &Program) -> Vec<Range<usize>> {
    let (plan, design) = (&planned.plan, &planned.plan.design);
    let slots = |signal: &Signal| {
        let id = plan.storage[signal.variable as usize];
        let first = program.first_slots[id as usize] as usize;
        first..first + design.variable(id).initial.words.len()
    };
    design.scopes[design.top].signals.iter().map(slots).collect()
}

fn is_clocked(plan: &Plan, id: VariableId) -> bool {
    plan.writers[id as usize]
        .iter()
        .any(|&writer| !plan.design.processes[writer].edges().is_empty())
}

/// Whether combinational logic drives it, with no latch.
fn is_logic(plan: &Plan, id: VariableId) -> bool {
    let mut latches = plan.writers[id as usize].iter().filter_map(|&writer| {
        match plan.design.processes[writer].trigger {
            Trigger::Continuous => Some(false),
            Trigger::Combinational { .. } => Some(plan.usages[writer].written[&id].is_latched),
            _ => None,
        }
    });
    latches.clone().next().is_some() && !latches.any(|is_latch| is_latch)
}
