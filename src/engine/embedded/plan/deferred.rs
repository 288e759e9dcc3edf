//! Rewrites combinational logic that uses `<=`. In hardware it has no delta delay, so a clock that
//! passes through it must not lag behind the data. Also, where a default is overridden, as in
//! Migen's output, the two writes would wake the block's readers, itself included, forever.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Usage;
use crate::verilog::ir::{Design, Statement, Variable, VariableId, VariableKind};

/// Makes each such block write a shadow variable with `=`, and copy that to the real variable when
/// it ends.
pub fn make_blocking(design: &mut Design, usages: &[Usage], writers: &[Vec<usize>]) {
    for (index, usage) in usages.iter().enumerate() {
        let mut copies = FxHashMap::default();
        for variable in suitable(design, index, usage, writers) {
            let copy = design
                .add(Variable { kind: VariableKind::Static, ..design.variable(variable).clone() });
            copies.insert(variable, copy);
        }
        if copies.is_empty() {
            continue;
        }
        let endings = Vec::from_iter(
            copies.iter().map(|(&variable, &copy)| design.set(variable, design.read(copy))),
        );
        let body = &mut design.processes[index].body;
        Statement::walk_mut(body, &mut |statement| {
            if let Statement::Assign { places, is_blocking, .. } = statement
                && places.iter().all(|place| copies.contains_key(&place.variable))
            {
                places.iter_mut().for_each(|place| place.variable = copies[&place.variable]);
                *is_blocking = true;
            }
        });
        body.extend(endings);
    }
}

/// The vectors that the process writes only with `<=`, and that no other process drives.
fn suitable(
    design: &Design,
    index: usize,
    usage: &Usage,
    writers: &[Vec<usize>],
) -> Vec<VariableId> {
    if !design.processes[index].trigger.is_combinational() {
        return Vec::new();
    }
    // One assignment to several variables cannot be partly blocking and partly non-blocking.
    let mut joined = FxHashSet::default();
    Statement::walk(&design.processes[index].body, &mut |statement| {
        let places = statement.places();
        if places.iter().any(|other| other.variable != places[0].variable) {
            joined.extend(places.iter().map(|place| place.variable));
        }
    });
    let mut variables = Vec::new();
    for (&variable, writes) in usage.written.iter().filter(|(_, writes)| !writes.is_blocking) {
        let declared = design.variable(variable);
        let replaces_all = !writes.is_latched && usage.writes_all(variable, declared.initial.width);
        let is_harmless = |&writer: &usize| {
            writer == index || replaces_all && design.processes[writer].trigger.is_power_on()
        };
        if declared.elements == 1
            && !joined.contains(&variable)
            && writers[variable as usize].iter().all(is_harmless)
        {
            variables.push(variable);
        }
    }
    variables
}
