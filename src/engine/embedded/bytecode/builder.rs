//! Allocates slots and collects instructions.

use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

use super::field::SlotField;
use super::program::{Address, END, Effect, IF_SAME, Instruction, JUMP, Operation, Program, Slot};
use crate::verilog::logic::Word;

/// Forward jumps to one target, whose address is not known yet.
#[derive(Default)]
#[must_use]
pub struct PendingJumps(SmallVec<[Address; 2]>);

#[derive(Default)]
pub struct Builder {
    pub program: Program,
    constants: FxHashMap<Word, Slot>,
    /// Every statement reuses the same temporary slots, which keeps them in the processor's cache.
    temporaries: Vec<Slot>,
    in_use: usize,
    /// The highest address that is the target of a jump so far.
    last_jump_target: Address,
}

impl Builder {
    /// Returns the first of the new slots.
    pub fn allocate(&mut self, words: &[Word], copies: u32) -> Slot {
        let Program { power_on, slots, .. } = &mut self.program;
        match power_on.last_mut() {
            Some((last, count)) if **last == *words => *count += copies,
            _ => power_on.push((words.into(), copies)),
        }
        let first = *slots;
        *slots += words.len() as u32 * copies;
        first
    }

    pub fn constant(&mut self, word: Word) -> Slot {
        let known = self.constants.get(&word).copied();
        let slot = known.unwrap_or_else(|| self.allocate(&[word], 1));
        self.constants.insert(word, slot);
        slot
    }

    /// A slot that is valid until [`Self::release_temporaries`].
    pub fn temporary(&mut self) -> Slot {
        if self.in_use == self.temporaries.len() {
            let slot = self.allocate(&[Word::ZERO], 1);
            self.temporaries.push(slot);
        }
        self.in_use += 1;
        self.temporaries[self.in_use - 1]
    }

    pub fn release_temporaries(&mut self) {
        self.in_use = 0;
    }

    pub fn here(&self) -> Address {
        self.program.code.len() as Address
    }

    /// Returns the current address, and marks it as a jump target.
    pub fn entry(&mut self) -> Address {
        self.last_jump_target = self.here();
        self.last_jump_target
    }

    pub fn emit(&mut self, instruction: Instruction) {
        self.program.code.push(instruction);
    }

    /// Emits the instruction with a new temporary slot as its destination.
    pub fn compute(&mut self, instruction: Instruction) -> Slot {
        let to = self.temporary();
        self.emit(Instruction { to, ..instruction });
        to
    }

    /// Emits an effect on a field. If this is the field's last use, the effect is merged into the
    /// instruction that has just computed it.
    pub fn apply(
        &mut self,
        field: SlotField,
        is_last_use: bool,
        effect: Effect,
        to: u32,
        extra: u32,
    ) {
        let is_latest = self.temporaries[..self.in_use].last() == Some(&field.slot)
            && self.last_jump_target < self.here();
        let is_producer = |last: &mut Instruction| {
            is_latest
                && is_last_use
                && field.is_whole
                && last.to == field.slot
                && last.effect == 0
                && last.makes_value()
        };
        let source =
            self.program.code.pop_if(is_producer).unwrap_or(field.operand_of(Operation::Extract));
        self.emit(Instruction { effect, to, extra, ..source });
    }

    /// Jumps if `field == number` has the value `when`.
    pub fn jump_if(
        &mut self,
        field: SlotField,
        is_last_use: bool,
        number: u32,
        when: bool,
    ) -> PendingJumps {
        self.apply(field, is_last_use, if when { JUMP | IF_SAME } else { JUMP }, 0, number);
        PendingJumps(smallvec![self.here() - 1])
    }

    pub fn jump_with(&mut self, instruction: Instruction) -> PendingJumps {
        self.emit(instruction);
        PendingJumps(smallvec![self.here() - 1])
    }

    pub fn jump(&mut self) -> PendingJumps {
        self.jump_with(Instruction::jump())
    }

    pub fn patch_jumps(&mut self, jumps: PendingJumps) {
        for jump in jumps.0 {
            self.program.code[jump as usize].to = self.entry();
        }
    }

    /// A peephole pass. A jump to another jump goes straight to the final target, and an
    /// instruction that is followed by the end of its process ends the process itself.
    pub fn shorten_paths(&mut self) {
        let Program { code, targets, .. } = &mut self.program;
        let is_plain_jump = |each: &Instruction| each.effect == JUMP | IF_SAME && each.mask == 0;
        let is_plain_end = |each: &Instruction| {
            each.effect == END && each.to == 0 && each.operation == Operation::Extract
        };
        let final_target = |code: &[Instruction], to: Address| match &code[to as usize] {
            jump if is_plain_jump(jump) => jump.to,
            _ => to,
        };
        for index in (0..code.len() - 1).rev() {
            if code[index].effect & JUMP != 0 || code[index].operation == Operation::Switch {
                code[index].to = final_target(code, code[index].to);
            }
            if is_plain_jump(&code[index]) && is_plain_end(&code[code[index].to as usize]) {
                code[index] = Instruction::end();
            } else if code[index].makes_value() && is_plain_end(&code[index + 1]) {
                // The machine ignores `END` on a jump that is taken.
                code[index].effect |= END;
            }
        }
        targets.iter_mut().for_each(|target| *target = final_target(code, *target));
    }
}

impl PendingJumps {
    pub fn and(mut self, other: Self) -> Self {
        self.0.extend(other.0);
        self
    }
}
