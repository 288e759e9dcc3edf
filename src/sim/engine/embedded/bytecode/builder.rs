//! Hands out slots and collects instructions.

use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

use super::program::{Address, Instruction, Operation, Program, Slot};
use crate::verilog::logic::Word;

/// The jumps that are to lead to one place, which is not known yet.
#[derive(Default)]
#[must_use]
pub struct Forward(SmallVec<[Address; 2]>);

#[derive(Default)]
pub struct Builder {
    pub program: Program,
    constants: FxHashMap<Word, Slot>,
    /// Every statement uses the same ones, which keeps them in the cache.
    temporaries: Vec<Slot>,
    in_use: usize,
    /// The latest place that a jump leads to.
    landing: Address,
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

    /// It lasts until [`Self::release_temporaries`].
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

    /// The present address, as one that jumps will lead to.
    pub fn entry(&mut self) -> Address {
        self.landing = self.here();
        self.landing
    }

    pub fn emit(&mut self, instruction: Instruction) {
        self.program.code.push(instruction);
    }

    /// Into a new temporary slot.
    pub fn compute(&mut self, instruction: Instruction) -> Slot {
        let to = self.temporary();
        self.emit(Instruction { to, ..instruction });
        to
    }

    /// The instruction that has just computed this temporary slot, on every path that leads here.
    pub fn producer(&mut self, slot: Slot) -> Option<&mut Instruction> {
        let is_latest =
            self.temporaries[..self.in_use].last() == Some(&slot) && self.landing < self.here();
        let last = self.program.code.last_mut().filter(|last| is_latest && last.to == slot)?;
        ((last.operation as u8) < Operation::Wide as u8).then_some(last)
    }

    pub fn jump_with(&mut self, instruction: Instruction) -> Forward {
        self.emit(instruction);
        Forward(smallvec![self.here() - 1])
    }

    pub fn jump(&mut self) -> Forward {
        self.jump_with(Instruction::new(Operation::Jump))
    }

    pub fn land(&mut self, jumps: Forward) {
        for jump in jumps.0 {
            self.program.code[jump as usize].to = self.entry();
        }
    }

    /// A jump to a jump goes straight on, and one to the end is the end.
    pub fn shorten_jumps(&mut self) {
        use Operation::{End, Jump, JumpIfSame, JumpUnlessSame, Switch};
        let Program { code, targets, .. } = &mut self.program;
        let last_stop = |code: &[Instruction], to: Address| match code[to as usize] {
            Instruction { operation: Jump, to, .. } => to,
            _ => to,
        };
        for index in (0..code.len()).rev() {
            if matches!(code[index].operation, Jump | JumpIfSame | JumpUnlessSame | Switch) {
                code[index].to = last_stop(code, code[index].to);
                if code[index].operation == Jump && code[code[index].to as usize].operation == End {
                    code[index] = code[code[index].to as usize];
                }
            }
        }
        targets.iter_mut().for_each(|target| *target = last_stop(code, *target));
    }
}

impl Forward {
    pub fn and(mut self, other: Self) -> Self {
        self.0.extend(other.0);
        self
    }
}
