//! Migen and others write combinational logic with `<=`: first a default, and then perhaps another
//! value. Each write would wake the readers, the block itself among them, without end.

use rustc_hash::FxHashMap;

use super::Usage;
use crate::verilog::ir::{Design, Statement, Variable, VariableKind};

/// Such a block writes a copy with `=`, and assigns the variable once as it ends.
pub fn defer_once(design: &mut Design, usages: &[Usage], writers: &[Vec<usize>]) {
    for (index, usage) in usages.iter().enumerate() {
        let (mut copies, mut endings, mut joined) =
            (FxHashMap::default(), Vec::new(), rustc_hash::FxHashSet::default());
        if !design.processes[index].trigger.is_combinational() {
            continue;
        }
        // One statement cannot write both ways.
        Statement::walk(&design.processes[index].body, &mut |statement| {
            let places = statement.places();
            if places.iter().any(|other| other.variable != places[0].variable) {
                joined.extend(places.iter().map(|place| place.variable));
            }
        });
        for (&variable, writes) in
            usage.written.iter().filter(|(_, writes)| writes.is_repeated && !writes.is_blocking)
        {
            let (declared, processes) = (design.variable(variable), &design.processes);
            let is_other = |&writer: &usize| {
                writer != index && (writes.is_latched || !processes[writer].trigger.is_power_on())
            };
            let others = &writers[variable as usize];
            let is_sole = !others.iter().any(is_other)
                && (others.len() == 1 || usage.writes_all(variable, declared.initial.width));
            if is_sole && declared.elements == 1 && !joined.contains(&variable) {
                let copy = design.add(Variable { kind: VariableKind::Static, ..declared.clone() });
                copies.insert(variable, copy);
                endings.push(Statement::Assign {
                    places: vec![design.place(variable)],
                    value: design.read(copy),
                    is_blocking: false,
                });
            }
        }
        let body = &mut design.processes[index].body;
        Statement::walk_mut(if copies.is_empty() { &mut [] } else { body }, &mut |statement| {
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
