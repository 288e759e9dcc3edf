//! The interpreter's loop.

use std::ops::Range;

use super::super::bytecode::{self, Address, Instruction, Operation, Program, Wide};
use super::compute::compute;
use super::{Outcome, Reason, State, Update, apply, notify, tasks, updates_of, view};
use crate::verilog::limits::MAX_PENDING_WRITES;
use crate::verilog::logic::{Word, word_count};

/// The steps charged for starting a process, in addition to its instructions.
const STEPS_EACH: i64 = 8;

/// Why the inner loop has stopped.
enum Pause {
    Done,
    /// The instruction before this address has to run on the slow path.
    SlowPath(usize),
    /// The steps ran out before the process with this flag.
    Exhausted(usize),
}

#[inline(always)]
fn field(instruction: &Instruction, slots: &[Word]) -> Word {
    slots[instruction.a as usize].shifted_down(instruction.from as u32).masked(instruction.mask)
}

impl State {
    /// Runs the code at `start`, and then each process whose flag is set in these words, earliest first.
    #[inline(always)]
    pub(super) fn execute(
        &mut self,
        program: &Program,
        start: Address,
        mut words: Range<usize>,
    ) -> Outcome {
        let mut next = start as usize;
        if start == bytecode::NOTHING {
            // Most calls find nothing to do, and should not pay to enter the loop.
            let Some(first) = self.flags[words.clone()].iter().position(|&word| word != 0) else {
                return Ok(());
            };
            words.start += first;
        }
        loop {
            match self.inner_loop(program, next, &mut words) {
                Pause::Done => return Ok(()),
                Pause::SlowPath(after) => {
                    next = self.slow_path(program, &program.code[after - 1], after)?
                }
                Pause::Exhausted(flag) => return Err(tasks::oscillation(program, flag)),
            }
        }
    }

    /// The fast path. It has few variables and makes no calls, so that they all stay in registers.
    #[inline(never)]
    fn inner_loop(
        &mut self,
        program: &Program,
        mut next: usize,
        words: &mut Range<usize>,
    ) -> Pause {
        let (code, slots) = (&program.code[..], &mut self.slots[..]);
        loop {
            let instruction = &code[next];
            next += 1;
            let (mut value, to) = (field(instruction, slots), instruction.to);
            if instruction.operation != Operation::Extract {
                if instruction.makes_value() {
                    value = compute(instruction, value, slots);
                } else if instruction.operation == Operation::DeferField {
                    let (at, watchers) = (instruction.at as u32, instruction.extra);
                    self.updates.push(Update {
                        value: value.shifted_up(at),
                        mask: instruction.mask.wrapping_shl(at),
                        slot: to,
                        watchers,
                    });
                    continue;
                } else if instruction.operation == Operation::Switch {
                    let is_listed = value.unknown == 0 && value.bits < instruction.c as u64;
                    next = if is_listed {
                        program.targets[instruction.b as usize + value.bits as usize]
                    } else {
                        to
                    } as usize;
                    continue;
                } else if instruction.operation == Operation::Edge {
                    let (new, old) = (value.level(), slots[to as usize].level());
                    let fired = if new > old { instruction.b } else { instruction.c };
                    if new != old && fired != bytecode::NO_WATCHERS {
                        notify(&program.watchers, fired, 1, &mut self.flags);
                        self.has_fired = true;
                    }
                } else {
                    return Pause::SlowPath(next);
                }
            }
            let effect = instruction.effect;
            if effect & bytecode::JUMP != 0 {
                let is_same = value.differences(Word::known(instruction.extra as u64)) == 0;
                if is_same == (effect & bytecode::IF_SAME != 0) {
                    next = to as usize;
                    continue;
                }
            } else if effect & bytecode::DEFER != 0 {
                self.updates.push(Update {
                    value,
                    mask: u64::MAX,
                    slot: to,
                    watchers: instruction.extra,
                });
            } else {
                let slot = &mut slots[to as usize];
                let changed = slot.differences(value);
                *slot = value;
                if effect & bytecode::STORE != 0 {
                    notify(&program.watchers, instruction.extra, changed, &mut self.flags);
                }
            }
            if effect & bytecode::END != 0 {
                let Some(flag) = take_flag(&mut self.flags, words, program) else {
                    return Pause::Done;
                };
                let (start, length) = program.entries[flag];
                self.steps -= STEPS_EACH + length as i64;
                if self.steps < 0 {
                    return Pause::Exhausted(flag);
                }
                next = start as usize;
            }
        }
    }

    /// Runs an instruction that the inner loop does not handle. Returns the address to continue at.
    #[inline(never)]
    fn slow_path(
        &mut self,
        program: &Program,
        instruction: &Instruction,
        next: usize,
    ) -> Result<usize, Reason> {
        let Instruction { operation, b, c, to, .. } = *instruction;
        let field = field(instruction, &self.slots);
        match operation {
            Operation::StoreAt | Operation::DeferAt => {
                let (array, element, offset) =
                    (program.arrays[to as usize], self.slots[b as usize], self.slots[c as usize]);
                for update in updates_of(array, element, offset, field, instruction.width()) {
                    match operation {
                        Operation::StoreAt => {
                            apply(update, &mut self.slots, &program.watchers, &mut self.flags)
                        }
                        _ => self.updates.push(update),
                    }
                }
            }
            Operation::MergeAt | Operation::DeferMergeAt => {
                self.merge(program, instruction, field)?
            }
            Operation::Repeat => {
                self.steps -= i64::from(b) + 2;
                if self.steps < 0 || self.updates.len() > MAX_PENDING_WRITES {
                    return Err(tasks::too_many_steps(program, program.locations[c as usize]));
                }
                return Ok(to as usize);
            }
            Operation::Delay => {
                let time = self.femtoseconds + u128::from(field.bits);
                self.waiting_blocks.push((time, next as Address, program.locations[c as usize]));
                return Ok(bytecode::NOTHING as usize);
            }
            Operation::Postpone => {
                if !self.postponed.contains(&(next as Address)) {
                    self.postponed.push(next as Address);
                }
                self.steps -= tasks::STEPS;
                return Ok(to as usize);
            }
            Operation::Time => {
                self.slots[to as usize] = Word::known((self.femtoseconds as f64).to_bits())
            }
            Operation::Random => {
                self.slots[to as usize] = Word::known(tasks::random(&mut self.seed).into())
            }
            Operation::Wide => {
                if !self.wide(&program.wide[b as usize]) {
                    return Err(tasks::too_many_steps(program, program.locations[c as usize]));
                }
            }
            Operation::Task => self.task(program, &program.calls[b as usize])?,
            Operation::ClearViolations => {
                self.violations.retain(|violation| violation.process != b)
            }
            _ => self.flags[b as usize / 64] |= 1 << (b % 64),
        }
        Ok(next)
    }

    /// Returns false if the limit on steps is reached.
    fn wide(&mut self, operation: &Wide) -> bool {
        let (result, cost) = match *operation {
            Wide::Unary(_, a, result) => (result, u64::from(a.width.max(result.width) / 64)),
            Wide::Binary(operator, [a, b], result) => (result, operator.cost(a.width, b.width)),
        };
        self.steps -= 16 + 2 * cost as i64;
        if self.steps < 0 {
            return false;
        }
        self.scratch.resize(word_count(result.width), Word::ZERO);
        match *operation {
            Wide::Unary(operator, a, _) => {
                operator.apply(view(&self.slots, a), &mut self.scratch, result.width)
            }
            Wide::Binary(operator, [a, b], _) => operator.apply(
                view(&self.slots, a),
                view(&self.slots, b),
                &mut self.scratch,
                result.width,
            ),
        }
        self.slots[result.first as usize..][..self.scratch.len()].copy_from_slice(&self.scratch);
        true
    }
}

/// Clears the first flag that is set, and returns it.
#[inline(always)]
fn take_flag(flags: &mut [u64], words: &mut Range<usize>, program: &Program) -> Option<usize> {
    while words.start < words.end {
        let word = flags[words.start];
        if word != 0 {
            flags[words.start] = word & (word - 1);
            return Some(64 * words.start + word.trailing_zeros() as usize);
        }
        // Processes that feed each other settle before any later one runs.
        let first = program.feedback[words.start] as usize;
        words.start =
            (first..words.start).find(|&index| flags[index] != 0).unwrap_or(words.start + 1);
    }
    None
}
