//! Builds the lists of flags to set when a word changes.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::super::plan::ANY;
use super::program::{NO_WATCHERS, Program, Watcher, Watchers};
use crate::verilog::ir::VariableId;

/// Used instead of a word's index, for a write that may hit any word.
const EVERY: u32 = ANY - 1;

#[derive(Default)]
pub struct WatcherTable {
    /// By variable and word: each flag, and the bits that it watches.
    readers: BTreeMap<(VariableId, u32), Vec<(u32, u64)>>,
    lists: FxHashMap<(VariableId, u32), Watchers>,
}

impl WatcherTable {
    pub fn watch(&mut self, key: (VariableId, u32), bits: u64, flag: u32) {
        self.readers.entry(key).or_default().push((flag, bits));
    }

    pub fn of_word(&mut self, program: &mut Program, variable: VariableId, word: u32) -> Watchers {
        let word = if self.readers.contains_key(&(variable, word)) { word } else { ANY };
        let own = [word, ANY].into_iter().filter_map(|word| self.readers.get(&(variable, word)));
        *self.lists.entry((variable, word)).or_insert_with(|| list(program, own.flatten().copied()))
    }

    pub fn of_variable(&mut self, program: &mut Program, variable: VariableId) -> Watchers {
        let all =
            self.readers.range((variable, 0)..=(variable, ANY)).flat_map(|(_, readers)| readers);
        *self
            .lists
            .entry((variable, EVERY))
            .or_insert_with(|| list(program, all.map(|&(flag, _)| (flag, u64::MAX))))
    }
}

/// Flags in one word that watch the same bits share an entry.
pub fn list(program: &mut Program, flags: impl Iterator<Item = (u32, u64)>) -> Watchers {
    let mut entries = BTreeMap::<(u32, u64), u64>::new();
    flags.for_each(|(flag, bits)| {
        *entries.entry((flag / 64, bits)).or_default() |= 1 << (flag % 64)
    });
    if entries.is_empty() {
        return NO_WATCHERS;
    }
    let (first, count) = (program.watchers.len(), entries.len());
    let watcher =
        |(((index, bits), flags), number)| Watcher { bits, flags, index, is_last: number == count };
    program.watchers.extend(entries.into_iter().zip(1..).map(watcher));
    first as Watchers
}
