//! A machine whose registers power up with given values.

use std::ops::Range;
use std::sync::Arc;

use super::{Machine, Program};
use crate::engine::error::Error;
use crate::engine::power_on::{Inspectable, Start};
use crate::engine::signals::Values;
use crate::engine::simulator::Simulator;
use crate::verilog::logic::{Word, ones, word_spans};

/// A variable that holds state.
pub struct Stored {
    pub slots: Range<usize>,
    pub bits: u32,
    /// If so, a trial sets all its bits. Otherwise it sets only those that start unknown.
    pub is_two_state: bool,
    /// For a register of the user's, its index and its first word. The shell's registers start at
    /// 0.
    pub register: Option<(usize, usize)>,
}

/// What a trial sets and watches.
pub struct Storage {
    pub registers: Vec<Stored>,
    /// The slots of the wires around the kernels.
    pub wires: Vec<Range<usize>>,
}

pub struct Trial {
    machine: Machine,
    storage: Arc<Storage>,
}

impl Trial {
    pub fn new(
        program: &Arc<Program>,
        storage: &Arc<Storage>,
        start: &Start,
    ) -> Result<Self, Error> {
        let mut machine = Machine::new(program)?;
        (machine.state.is_trial, machine.state.has_checks) = (true, start.has_checks);
        for Stored { slots, bits, is_two_state, register } in &storage.registers {
            let words = machine.state.slots[slots.clone()].iter_mut();
            for (index, (word, (_, count))) in words.zip(word_spans(*bits).cycle()).enumerate() {
                let given =
                    register.map(|(register, first)| start.contents[register](first + index));
                let free = if *is_two_state { ones(count) } else { word.unknown };
                *word = word.with(free, given.unwrap_or(Word::ZERO));
            }
        }
        Ok(Self { machine, storage: Arc::clone(storage) })
    }

    fn words(&self, stored: &Stored) -> &[Word] {
        &self.machine.state.slots[stored.slots.clone()]
    }
}

impl Simulator for Trial {
    fn settle(&mut self, values: &mut Values) -> Result<(), String> {
        self.machine.settle(values)
    }

    fn finish(&mut self) -> Result<(), String> {
        self.machine.finish()
    }
}

impl Inspectable for Trial {
    fn registers(&self) -> Vec<Word> {
        let users = self.storage.registers.iter().filter(|stored| stored.register.is_some());
        users.flat_map(|stored| self.words(stored)).copied().collect()
    }

    fn is_known(&self) -> bool {
        let registers = self.storage.registers.iter().map(|stored| &stored.slots);
        let all = registers.chain(&self.storage.wires);
        all.flat_map(|slots| &self.machine.state.slots[slots.clone()]).all(|word| word.unknown == 0)
    }

    fn has_unknown_clock(&self) -> bool {
        let Machine { program, state, .. } = &self.machine;
        program.clocks.iter().any(|&slot| state.slots[slot as usize] == Word::X.masked(1))
    }
}
