//! The interpreter.

use super::super::bytecode::{Address, Array, Instruction, Operand, Operation, Program, Wide};
use super::{Outcome, State, Update, apply, notify, tasks};
use crate::verilog::limits::MAX_PENDING_WRITES;
use crate::verilog::logic::{View, Word, ones, parts_of_write, word_count};

pub fn view(slots: &[Word], Operand { first, width }: Operand) -> View<'_> {
    View { words: &slots[first as usize..][..word_count(width)], width }
}

#[inline(always)]
fn sign_extended(bits: u64, width: u8) -> i64 {
    let spare = u32::from(width).wrapping_neg();
    (bits as i64).wrapping_shl(spare).wrapping_shr(spare)
}

/// The updates of a write at a variable index. It has none if that is unknown or beyond the array.
#[inline(always)]
pub fn updates_of(
    array: Array,
    element: Word,
    offset: Word,
    value: Word,
    width: u32,
) -> impl Iterator<Item = Update> {
    let is_inside =
        element.unknown | offset.unknown == 0 && element.bits < u64::from(array.elements);
    let first = array
        .first
        .wrapping_add((element.bits as u32).wrapping_mul(word_count(array.width) as u32));
    let parts =
        parts_of_write(if is_inside { array.width } else { 0 }, offset.bits as i64, value, width);
    parts.map(move |(word, mask, value)| Update {
        value,
        mask,
        slot: first + word as u32,
        watchers: array.watchers,
    })
}

impl State {
    /// Runs from `start` to the end of a process.
    pub(super) fn execute(&mut self, program: &Program, start: Address) -> Outcome {
        let (code, mut next) = (&program.code[..], start as usize);
        loop {
            let slots = &mut self.slots[..];
            let instruction = &code[next];
            next += 1;
            let Instruction { operation, width, from, at, to, .. } = *instruction;
            // Macros, so that each operation loads only what it needs, even in a debug build.
            macro_rules! operand {
                ($name:ident) => {
                    slots[instruction.$name as usize]
                };
            }
            macro_rules! mask {
                () => {
                    ones(width as u32)
                };
            }
            macro_rules! field {
                () => {
                    operand!(a).shifted_down(from as u32).masked(mask!())
                };
            }
            macro_rules! bitwise {
                ($method:ident) => {
                    field!().$method(operand!(b).shifted_down(at as u32).masked(mask!()))
                };
            }
            macro_rules! if_known {
                (|$a:ident, $b:ident| $result:expr, $mask:expr) => {{
                    let (a, b) = (operand!(a), operand!(b));
                    let ($a, $b) = (a.bits, b.bits);
                    if a.unknown | b.unknown == 0 {
                        Word::known($result & $mask)
                    } else {
                        Word::X.masked($mask)
                    }
                }};
            }
            macro_rules! shifted {
                (|$plane:ident, $places:ident| $result:expr) => {{
                    let (a, b) = (operand!(a), operand!(b));
                    let $places = if b.bits > 64 { 64 } else { b.bits as u32 };
                    let bits = {
                        let $plane = a.bits;
                        $result
                    };
                    let unknown = {
                        let $plane = a.unknown;
                        $result
                    };
                    if b.unknown == 0 { Word { bits, unknown } } else { Word::X }.masked(mask!())
                }};
            }
            macro_rules! update {
                () => {
                    Update {
                        value: operand!(a).shifted_down(from as u32).shifted_up(at as u32),
                        mask: mask!().wrapping_shl(at as u32),
                        slot: to,
                        watchers: instruction.b,
                    }
                };
            }
            slots[to as usize] = match operation {
                Operation::Extract => field!(),
                Operation::Insert => {
                    let Update { value, mask, .. } = update!();
                    operand!(b).with(mask, value)
                }
                Operation::Spread => operand!(a).shifted_down(from as u32).spread().masked(mask!()),
                Operation::SignExtend => {
                    let Word { bits, unknown } = operand!(a).shifted_down(from as u32);
                    Word {
                        bits: sign_extended(bits, at) as u64,
                        unknown: sign_extended(unknown, at) as u64,
                    }
                    .masked(mask!())
                }
                Operation::Not => field!().xor(Word::known(mask!())),
                Operation::And => bitwise!(and),
                Operation::Or => bitwise!(or),
                Operation::Xor => bitwise!(xor),
                Operation::Known => Word::known(field!().known_ones()),
                Operation::Add => if_known!(|a, b| a.wrapping_add(b), mask!()),
                Operation::Subtract => if_known!(|a, b| a.wrapping_sub(b), mask!()),
                Operation::Multiply => if_known!(|a, b| a.wrapping_mul(b), mask!()),
                Operation::ShiftLeft => shifted!(|plane, places| plane.unbounded_shl(places)),
                Operation::ShiftRight => shifted!(|plane, places| plane.unbounded_shr(places)),
                Operation::ShiftRightSigned => shifted!(
                    |plane, places| sign_extended(plane, width).unbounded_shr(places) as u64
                ),
                Operation::Less => if_known!(|a, b| (a < b) as u64, 1),
                Operation::LessSigned => {
                    if_known!(|a, b| (sign_extended(a, width) < sign_extended(b, width)) as u64, 1)
                }
                Operation::Equal => field!().equals(operand!(b)),
                Operation::Identical => {
                    Word::known((field!().differences(operand!(b)) == 0) as u64)
                }
                Operation::MatchesZ => {
                    Word::known((field!().differences_but_z(operand!(b)) == 0) as u64)
                }
                Operation::Any => {
                    let field = field!();
                    Word::verdict(field.known_ones() != 0, field.unknown != 0)
                }
                Operation::All => field!().equals(Word::known(mask!())),
                Operation::Parity => {
                    let field = field!();
                    if field.unknown == 0 {
                        Word::known(field.bits.count_ones() as u64 & 1)
                    } else {
                        Word::X.masked(1)
                    }
                }
                Operation::Choose => {
                    let condition = operand!(c).shifted_down(from as u32);
                    if condition.unknown & 1 == 0 {
                        slots[if condition.bits & 1 == 1 { instruction.a } else { instruction.b }
                            as usize]
                    } else {
                        operand!(a).either(operand!(b))
                    }
                }
                Operation::Within => {
                    let index = operand!(a);
                    if index.unknown == 0 && index.bits < instruction.b as u64 {
                        index
                    } else {
                        Word::X
                    }
                }
                Operation::Select => {
                    let (whole, low) =
                        (Operand { first: instruction.a, width: instruction.c }, operand!(b));
                    if low.unknown == 0 {
                        view(slots, whole).window(low.bits as i64, width as u32, Word::X)
                    } else {
                        Word::X.masked(mask!())
                    }
                }
                Operation::Load => {
                    let (index, stride) = (operand!(b), u16::from_le_bytes([from, at]) as usize);
                    if index.unknown == 0 && index.bits < instruction.c as u64 {
                        slots[instruction.a as usize + index.bits as usize * stride]
                    } else {
                        Word::X.masked(mask!())
                    }
                }
                Operation::Store => {
                    apply(update!(), slots, &program.watchers, &mut self.flags);
                    continue;
                }
                Operation::Defer => {
                    self.updates.push(update!());
                    continue;
                }
                Operation::StoreAt | Operation::DeferAt => {
                    for update in updates_of(
                        program.arrays[to as usize],
                        operand!(b),
                        operand!(c),
                        field!(),
                        width as u32,
                    ) {
                        match operation {
                            Operation::StoreAt => {
                                apply(update, slots, &program.watchers, &mut self.flags)
                            }
                            _ => self.updates.push(update),
                        }
                    }
                    continue;
                }
                Operation::Edge => {
                    let (new, old) = (field!(), operand!(to).level());
                    let fired = if new.level() > old { instruction.b } else { instruction.c };
                    if new.level() != old && fired != super::super::bytecode::NO_WATCHERS {
                        notify(&program.watchers, fired, 1, &mut self.fired);
                        self.has_fired = true;
                    }
                    new
                }
                Operation::Jump => {
                    next = to as usize;
                    continue;
                }
                Operation::JumpIfSame => {
                    if field!().differences(Word::known(instruction.b as u64)) == 0 {
                        next = to as usize;
                    }
                    continue;
                }
                Operation::JumpUnlessSame => {
                    if field!().differences(Word::known(instruction.b as u64)) != 0 {
                        next = to as usize;
                    }
                    continue;
                }
                Operation::Switch => {
                    let Word { bits, unknown } = field!();
                    let is_listed = unknown == 0 && bits < instruction.c as u64;
                    next = if is_listed {
                        program.targets[instruction.b as usize + bits as usize]
                    } else {
                        to
                    } as usize;
                    continue;
                }
                Operation::Repeat => {
                    self.steps -= instruction.b as i64;
                    if self.steps < 0 || self.updates.len() > MAX_PENDING_WRITES {
                        return Err(tasks::endless_loop(
                            program,
                            program.loops[instruction.a as usize],
                        ));
                    }
                    next = to as usize;
                    continue;
                }
                Operation::End => {
                    self.steps -= (next - start as usize) as i64 + 8;
                    return if self.steps < 0 { self.oscillation(program) } else { Ok(()) };
                }
                Operation::Delay => {
                    let time = self.femtoseconds + u128::from(operand!(a).bits);
                    self.sleepers.push((
                        time,
                        next as Address,
                        program.loops[instruction.b as usize],
                    ));
                    return Ok(());
                }
                Operation::Postpone => {
                    if !self.postponed.contains(&(next as Address)) {
                        self.postponed.push(next as Address);
                    }
                    self.steps -= tasks::STEPS;
                    next = to as usize;
                    continue;
                }
                Operation::Wide
                | Operation::Time
                | Operation::Random
                | Operation::Task
                | Operation::Rerun => {
                    self.rare(program, instruction)?;
                    continue;
                }
            };
        }
    }

    #[inline(never)]
    fn rare(&mut self, program: &Program, instruction: &Instruction) -> Outcome {
        let to = instruction.to as usize;
        match instruction.operation {
            Operation::Wide => self.wide(&program.wide[instruction.a as usize]),
            Operation::Time => self.slots[to] = Word::known((self.femtoseconds as f64).to_bits()),
            Operation::Random => self.slots[to] = Word::known(tasks::random(&mut self.seed).into()),
            Operation::Task => return self.task(program, &program.calls[instruction.a as usize]),
            _ if (program.first_clocked..program.first_output).contains(&(self.running / 64)) => {
                self.flags[self.running / 64] |= 1 << (self.running % 64);
            }
            _ => {}
        }
        Ok(())
    }

    fn wide(&mut self, operation: &Wide) {
        let (Wide::Unary(_, _, result) | Wide::Binary(_, _, result)) = *operation;
        self.scratch.resize(word_count(result.width), Word::ZERO);
        let cost = match *operation {
            Wide::Unary(operator, a, _) => {
                operator.apply(view(&self.slots, a), &mut self.scratch, result.width);
                u64::from(a.width.max(result.width) / 64)
            }
            Wide::Binary(operator, [a, b], _) => {
                operator.apply(
                    view(&self.slots, a),
                    view(&self.slots, b),
                    &mut self.scratch,
                    result.width,
                );
                operator.cost(a.width, b.width)
            }
        };
        self.steps -= 16 + 2 * cost as i64;
        self.slots[result.first as usize..][..self.scratch.len()].copy_from_slice(&self.scratch);
    }
}
