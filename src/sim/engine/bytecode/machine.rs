//! Runs a program by Verilog's rules: routines wake one another until all are quiet, and only then do
//! non-blocking assignments take effect.

use std::cmp::Ordering;
use std::collections::VecDeque;
use std::iter;
use std::sync::Arc;

use super::program::{Instruction, Program, RoutineId, SignalId, Slot};
use super::word::{Field, Word};
use crate::sim::engine::Simulator;
use crate::sim::signals::Values;

/// A routine that runs this often on average, with no new input, is part of a loop.
const MAX_RUNS_EACH: usize = 10_000;

pub struct Machine {
    program: Arc<Program>,
    state: State,
}

struct State {
    slots: Vec<Word>,
    awake: VecDeque<RoutineId>,
    is_awake: Vec<bool>,
    non_blocking: Vec<Update>,
}

#[derive(Clone, Copy)]
struct Update {
    signal: SignalId,
    to: Slot,
    field: Field,
    value: Word,
}

impl Machine {
    pub fn new(program: &Arc<Program>) -> Self {
        let mut slots = Vec::with_capacity(program.slots as usize);
        for &(word, count) in &program.power_on {
            slots.extend(iter::repeat_n(word, count as usize));
        }
        let is_awake = Vec::from_iter(program.routines.iter().map(|each| each.runs_at_power_on));
        let mut awake = VecDeque::with_capacity(is_awake.len());
        awake.extend((0..).zip(&is_awake).filter(|(_, is_awake)| **is_awake).map(|(id, _)| id));
        let state = State { slots, awake, is_awake, non_blocking: Vec::new() };
        Self { program: Arc::clone(program), state }
    }
}

impl Simulator for Machine {
    fn settle(&mut self, values: &mut Values) -> Result<(), String> {
        let (program, state) = (&*self.program, &mut self.state);
        for input in &program.inputs {
            state.set(program, input.signal, input.slot, Word::known(values.bits[input.index]));
        }
        let outcome = state.run_until_quiet(program);
        for output in &program.outputs {
            let Word { bits, unknown } = state.slots[output.slot as usize];
            values.put_output(output.index, bits, unknown);
        }
        outcome
    }
}

impl State {
    fn run_until_quiet(&mut self, program: &Program) -> Result<(), String> {
        let mut runs_left = MAX_RUNS_EACH * program.routines.len();
        while !self.awake.is_empty() {
            while let Some(id) = self.awake.pop_front() {
                runs_left = runs_left
                    .checked_sub(1)
                    .ok_or("the Verilog did not settle: it has a loop of logic that oscillates")?;
                let routine = &program.routines[id as usize];
                self.is_awake[id as usize] = !routine.wakes_itself;
                self.run(program, &program.code[routine.code.clone()]);
                self.is_awake[id as usize] &= routine.wakes_itself;
            }
            for index in 0..self.non_blocking.len() {
                self.update(program, self.non_blocking[index], true);
            }
            self.non_blocking.clear();
        }
        Ok(())
    }

    #[inline]
    fn run(&mut self, program: &Program, code: &[Instruction]) {
        let mut next = 0;
        while let Some(instruction) = code.get(next) {
            next += 1;
            let at = |slot: Slot| self.slots[slot as usize];
            let row = |ram: SignalId, address: Slot| {
                let (depth, address) = (program.signals[ram as usize].depth, at(address));
                let is_inside = address.unknown == 0 && address.bits < u64::from(depth);
                if is_inside { Ok(address.bits as u32) } else { Err(depth) }
            };
            match *instruction {
                Instruction::Compute { operator, to, operands: [a, b, c] } => {
                    self.slots[to as usize] = operator.apply(at(a), at(b), at(c));
                }
                Instruction::Skip { count, unless } => {
                    if at(unless) != Word::known(1) {
                        next += count as usize;
                    }
                }
                Instruction::Store { signal, to, from, field, is_blocking } => {
                    self.update(
                        program,
                        Update { signal, to, field, value: at(from) },
                        is_blocking,
                    );
                }
                Instruction::Read { ram, column, address, to } => {
                    let (Ok(row) | Err(row)) = row(ram, address);
                    self.slots[to as usize] = at(column + row);
                }
                Instruction::Write { ram: signal, column, address, from, is_blocking } => {
                    if let Ok(row) = row(signal, address) {
                        let (to, field, value) = (column + row, Field::WHOLE, at(from));
                        self.update(program, Update { signal, to, field, value }, is_blocking);
                    }
                }
            }
        }
    }

    #[inline(always)]
    fn update(&mut self, program: &Program, update: Update, is_due: bool) {
        if is_due {
            let word = self.slots[update.to as usize].with(update.field, update.value);
            self.set(program, update.signal, update.to, word);
        } else {
            self.non_blocking.push(update);
        }
    }

    #[inline(always)]
    fn set(&mut self, program: &Program, signal: SignalId, slot: Slot, new: Word) {
        let old = std::mem::replace(&mut self.slots[slot as usize], new);
        if old == new {
            return;
        }
        let signal = &program.signals[signal as usize];
        self.wake(&signal.on_change);
        if signal.on_rise.len() + signal.on_fall.len() > 0 && slot == signal.first {
            match new.level().cmp(&old.level()) {
                Ordering::Greater => self.wake(&signal.on_rise),
                Ordering::Less => self.wake(&signal.on_fall),
                Ordering::Equal => {}
            }
        }
    }

    #[inline(always)]
    fn wake(&mut self, routines: &[RoutineId]) {
        for &routine in routines {
            if !std::mem::replace(&mut self.is_awake[routine as usize], true) {
                self.awake.push_back(routine);
            }
        }
    }
}
