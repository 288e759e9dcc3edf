//! The writes of a symbolic run, whose condition or address may be unknown.

use super::super::bytecode::{Instruction, Operation};
use super::{Outcome, Program, State, Update, apply, updates_of};
use crate::verilog::logic::{Word, word_count, word_spans};

/// The words that one run may merge. An unknown address touches a whole RAM, perhaps in every cycle.
pub const MAX_MERGED_WORDS: i64 = 1 << 24;

impl State {
    pub(super) fn merge(
        &mut self,
        program: &Program,
        instruction: &Instruction,
        value: Word,
    ) -> Outcome {
        let (array, width) = (program.arrays[instruction.to as usize], instruction.width());
        let [element, offset, guard] =
            [instruction.b, instruction.c, instruction.extra].map(|slot| self.slots[slot as usize]);
        let is_deferred = instruction.operation == Operation::DeferMergeAt;
        if element.unknown | offset.unknown | guard.unknown == 0 {
            updates_of(array, element, offset, value, width)
                .for_each(|update| self.write(program, update, is_deferred));
            return Ok(());
        }
        if self.merges_left < 0 {
            return Err(String::from("too much of the design is unknown").into());
        }
        let elements = match element.unknown {
            0 => element.bits..element.bits.saturating_add(1),
            _ => 0..array.elements.into(),
        };
        let anywhere = if width == 1 { value.spread() } else { Word::X };
        let parts = match offset.unknown {
            0 => vec![(offset, value, width)],
            _ => Vec::from_iter(word_spans(array.width).map(|(low, count)| {
                (Word::known(low.into()), anywhere.masked(u64::MAX >> (64 - count)), count)
            })),
        };
        // If this write does not happen, an earlier one of the same edge still does.
        let slots = array.first..array.first + array.elements * word_count(array.width) as u32;
        let earlier =
            self.updates.iter().filter(|update| is_deferred && slots.contains(&update.slot));
        let mut pending = rustc_hash::FxHashMap::default();
        for update in earlier {
            let word = pending.entry(update.slot).or_insert(self.slots[update.slot as usize]);
            *word = word.with(update.mask, update.value);
        }
        self.merges_left -= self.updates.len() as i64 / 16;
        for element in elements.map(Word::known) {
            for &(offset, value, width) in &parts {
                for update in updates_of(array, element, offset, value, width) {
                    let old =
                        *pending.get(&update.slot).unwrap_or(&self.slots[update.slot as usize]);
                    let value = update.value.either(old);
                    if value.differences(old) & update.mask != 0 {
                        self.write(program, Update { value, ..update }, is_deferred);
                    }
                    self.merges_left -= 1;
                }
            }
        }
        Ok(())
    }

    fn write(&mut self, program: &Program, update: Update, is_deferred: bool) {
        match is_deferred {
            true => self.updates.push(update),
            false => apply(update, &mut self.slots, &program.watchers, &mut self.flags),
        }
    }
}
