//! A translated design, and the means to build one.

use std::collections::HashMap;
use std::ops::Range;

use super::word::{Field, Operator, Word};

/// The place of a word in a machine's state. Nets, RAMs, constants and temporary values all have them.
pub type Slot = u32;
/// An index into [`Program::signals`].
pub type SignalId = u32;
/// An index into [`Program::routines`].
pub type RoutineId = u32;

#[derive(Clone, Copy, Debug)]
pub enum Instruction {
    Compute {
        operator: Operator,
        to: Slot,
        operands: [Slot; 3],
    },
    Store {
        signal: SignalId,
        to: Slot,
        from: Slot,
        field: Field,
        is_blocking: bool,
    },
    /// A RAM has a column of slots for each 64 bits of its width.
    Read {
        ram: SignalId,
        column: Slot,
        address: Slot,
        to: Slot,
    },
    Write {
        ram: SignalId,
        column: Slot,
        address: Slot,
        from: Slot,
        is_blocking: bool,
    },
    /// Always forwards, so every routine ends.
    Skip {
        count: u32,
        unless: Slot,
    },
}

/// A net or a RAM.
#[derive(Default)]
pub struct Signal {
    pub first: Slot,
    pub width: u32,
    /// Of a RAM. Each column has one more slot, which stays X for reads that miss.
    pub depth: u32,
    pub on_change: Vec<RoutineId>,
    pub on_rise: Vec<RoutineId>,
    pub on_fall: Vec<RoutineId>,
}

/// A continuous assignment, or an `always` or `initial` block.
pub struct Routine {
    pub code: Range<usize>,
    pub runs_at_power_on: bool,
    /// A block does not see its own writes as events, but an assignment does.
    pub wakes_itself: bool,
}

/// Ties a word of a port to its slot.
pub struct PortWord {
    pub index: usize,
    pub slot: Slot,
    pub signal: SignalId,
}

#[derive(Default)]
pub struct Program {
    pub(super) code: Vec<Instruction>,
    pub(super) routines: Vec<Routine>,
    pub(super) signals: Vec<Signal>,
    /// The slots at power-on, as runs of equal words.
    pub(super) power_on: Vec<(Word, u32)>,
    pub(super) slots: u32,
    pub(super) inputs: Vec<PortWord>,
    pub(super) outputs: Vec<PortWord>,
}

impl Program {
    /// What each machine that runs it takes.
    pub fn memory_bytes(&self) -> u64 {
        u64::from(self.slots) * size_of::<Word>() as u64
    }
}

#[derive(Default)]
pub struct Builder {
    pub program: Program,
    slot_of_constant: HashMap<Word, Slot>,
    constant_in_slot: HashMap<Slot, Word>,
}

impl Builder {
    /// Returns the first of `count` new slots.
    pub fn allocate(&mut self, word: Word, count: u32) -> Slot {
        let Program { power_on, slots, .. } = &mut self.program;
        match power_on.last_mut() {
            Some((last, run)) if *last == word => *run += count,
            _ => power_on.push((word, count)),
        }
        *slots += count;
        *slots - count
    }

    pub fn temporary(&mut self) -> Slot {
        self.allocate(Word::known(0), 1)
    }

    pub fn constant(&mut self, word: Word) -> Slot {
        if let Some(&slot) = self.slot_of_constant.get(&word) {
            return slot;
        }
        let slot = self.allocate(word, 1);
        self.slot_of_constant.insert(word, slot);
        self.constant_in_slot.insert(slot, word);
        slot
    }

    pub fn number(&mut self, bits: u64) -> Slot {
        self.constant(Word::known(bits))
    }

    pub fn constant_in(&self, slot: Slot) -> Option<Word> {
        self.constant_in_slot.get(&slot).copied()
    }

    /// Constants are folded, which is how loops unroll.
    pub fn compute(&mut self, operator: Operator, operands: [Slot; 3]) -> Slot {
        if let [Some(a), Some(b), Some(c)] = operands.map(|slot| self.constant_in(slot)) {
            return self.constant(operator.apply(a, b, c));
        }
        let to = self.temporary();
        self.program.code.push(Instruction::Compute { operator, to, operands });
        to
    }

    /// Starts code that runs only if the slot holds 1, as far as the call of [`Self::end_skip`].
    pub fn skip_unless(&mut self, unless: Slot) -> usize {
        self.program.code.push(Instruction::Skip { count: 0, unless });
        self.program.code.len() - 1
    }

    pub fn end_skip(&mut self, start: usize) {
        let skipped = self.program.code.len() - start - 1;
        if let Instruction::Skip { count, .. } = &mut self.program.code[start] {
            *count = skipped as u32;
        }
    }
}
