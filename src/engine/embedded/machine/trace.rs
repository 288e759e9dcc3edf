//! The named signals, for a waveform.

use super::super::bytecode::{Named, Program};
use crate::engine::simulator::Traced;
use crate::verilog::logic::{Word, word_count};

/// Like `m[1][0]`, for each element in the order of storage.
fn element_names(named: &Named) -> Vec<String> {
    named.dimensions.iter().fold(vec![named.name.to_string()], |outer, &(low, count)| {
        let inner = |name: String| {
            (low..low + i64::from(count)).map(move |index| format!("{name}[{index}]"))
        };
        outer.into_iter().flat_map(inner).collect()
    })
}

pub fn signals(program: &Program) -> Vec<Traced> {
    let each = |named: &Named| {
        let scopes = std::iter::successors(Some(&program.scopes[named.scope]), |scope| {
            Some(&program.scopes[scope.parent?])
        });
        let mut scope = Vec::from_iter(scopes.map(|scope| scope.name.clone()));
        scope.reverse();
        let bits = named.value.width;
        element_names(named).into_iter().map(move |name| Traced {
            scope: scope.clone(),
            name,
            bits,
        })
    };
    program.named.iter().flat_map(each).collect()
}

pub fn words<'a>(program: &'a Program, slots: &'a [Word]) -> impl Iterator<Item = &'a Word> {
    program.named.iter().flat_map(|Named { value, dimensions, .. }| {
        let elements: usize = dimensions.iter().map(|&(_, count)| count as usize).product();
        &slots[value.first as usize..][..elements * word_count(value.width)]
    })
}
