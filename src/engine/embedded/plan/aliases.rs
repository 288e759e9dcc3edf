//! A wire that only copies another variable shares that one's storage.

use rustc_hash::FxHashSet;

use super::Usage;
use super::links::{flatten, root};
use crate::verilog::ir::{Design, Expr, ExprKind, Process, Statement, VariableId};

/// If the process only assigns one whole variable, returns that variable and the value.
pub fn whole_assignment<'p>(
    design: &Design,
    process: &'p Process,
) -> Option<(VariableId, &'p Expr)> {
    match (process.driven(), &process.body[..]) {
        ([place], [Statement::Assign { value, .. }]) if design.is_whole(place) => {
            Some((place.variable, value))
        }
        _ => None,
    }
}

/// Removes the assignments that only copy a variable. Returns the variables whose only writer is a
/// continuous assignment.
pub fn merge(
    design: &mut Design,
    usages: &[Usage],
    writers: &[Vec<usize>],
    storage: &mut Vec<VariableId>,
) -> FxHashSet<VariableId> {
    let copy_in = |process| match whole_assignment(design, process)? {
        (copy, Expr { kind: ExprKind::Read(source, element), .. }) => {
            let is_plain = element.fixed() == Some(0) && design.variable(*source).elements == 1;
            (is_plain && writers[copy as usize].len() == 1).then_some((copy, *source))
        }
        _ => None,
    };
    let copies = Vec::from_iter(design.processes.iter().map(copy_in));
    let link = |is_kept: &dyn Fn(VariableId) -> bool| {
        let mut links = Vec::from_iter(0..design.variables.len() as VariableId);
        for &(copy, source) in copies.iter().flatten() {
            // In a cycle of copies, keep one, so that it is reported as a combinational loop.
            if !is_kept(source) && root(&mut links, source) != copy {
                links[copy as usize] = source;
            }
        }
        flatten(&mut links);
        links
    };
    // A block that writes a variable with `=` must still see the old value through a wire that
    // copies it.
    let (links, mut kept) = (link(&|_| false), FxHashSet::default());
    for usage in usages {
        let sources = usage.reads.keys().map(|&(read, _)| (read, links[read as usize]));
        let is_changed =
            |source| usage.written.get(&source).is_some_and(|writes| writes.is_blocking);
        kept.extend(
            sources
                .filter(|&(read, source)| read != source && is_changed(source))
                .map(|pair| pair.1),
        );
    }
    let links = link(&|source| kept.contains(&source));
    let mut is_merged =
        copies.iter().map(|copy| copy.is_some_and(|(copy, _)| links[copy as usize] != copy));
    design.processes.retain(|_| is_merged.next() == Some(false));
    storage.extend(storage.len() as VariableId..links.len() as VariableId);
    storage.iter_mut().for_each(|variable| *variable = links[*variable as usize]);
    let driven =
        design.processes.iter().filter_map(|process| Some(process.driven().first()?.variable));
    driven.filter(|&variable| writers[variable as usize].len() == 1).collect()
}
