//! The operations that compute a value.

use super::super::bytecode::{self, Instruction, Operand, Operation};
use super::view;
use crate::verilog::logic::Word;

#[inline(always)]
fn sign_extended(bits: u64, width: u32) -> i64 {
    let spare = width.wrapping_neg();
    (bits as i64).wrapping_shl(spare).wrapping_shr(spare)
}

#[inline(always)]
fn if_known(a: Word, b: Word, mask: u64, operator: impl Fn(u64, u64) -> u64) -> Word {
    if a.unknown | b.unknown == 0 {
        Word::known(operator(a.bits, b.bits) & mask)
    } else {
        Word::X.masked(mask)
    }
}

#[inline(always)]
fn shifted(a: Word, by: Word, mask: u64, shift: impl Fn(u64, u32) -> u64) -> Word {
    let places = if by.bits > 64 { 64 } else { by.bits as u32 };
    let moved = Word { bits: shift(a.bits, places), unknown: shift(a.unknown, places) };
    if by.unknown == 0 { moved } else { Word::X }.masked(mask)
}

/// A carry is unknown where it differs between the smallest and the largest possible operands.
#[inline(always)]
fn add_by_bits(a: Word, b: Word, subtracts: bool) -> Word {
    let b = if subtracts { b.xor(Word::ONES) } else { b };
    let sum = |a: u64, b: u64| a.wrapping_add(b).wrapping_add(subtracts.into());
    let least = sum(a.known_ones(), b.known_ones());
    let unknown = (least ^ sum(a.possible_ones(), b.possible_ones())) | a.unknown | b.unknown;
    Word { bits: least & !unknown, unknown }
}

/// The value that an instruction computes from its field.
#[inline(always)]
pub fn compute(instruction: &Instruction, field: Word, slots: &[Word]) -> Word {
    let (mask, at) = (instruction.mask, instruction.at as u32);
    macro_rules! slot {
        ($name:ident) => {
            slots[instruction.$name as usize]
        };
    }
    match instruction.operation {
        Operation::Insert => slot!(b).with(mask.wrapping_shl(at), field.shifted_up(at)),
        Operation::Spread => field.spread().masked(mask),
        Operation::SignExtend => Word {
            bits: sign_extended(field.bits, at) as u64,
            unknown: sign_extended(field.unknown, at) as u64,
        }
        .masked(mask),
        Operation::And => {
            let flip = |flag| if instruction.c & flag == 0 { 0 } else { mask };
            let other = slot!(b).shifted_down(at).masked(mask);
            let [a, b] =
                [field.bits ^ flip(bytecode::INVERT_A), other.bits ^ flip(bytecode::INVERT_B)];
            let Word { bits, unknown } = Word { bits: a, ..field }.and(Word { bits: b, ..other });
            Word { bits: (bits ^ flip(bytecode::INVERT_RESULT)) & !unknown, unknown }
        }
        Operation::Xor => field.xor(slot!(b).shifted_down(at).masked(mask)),
        Operation::Known => Word::known(field.known_ones()),
        Operation::Add => if_known(slot!(a), slot!(b), mask, u64::wrapping_add),
        Operation::Subtract => if_known(slot!(a), slot!(b), mask, u64::wrapping_sub),
        Operation::Multiply => if_known(slot!(a), slot!(b), mask, u64::wrapping_mul),
        Operation::ShiftLeft => shifted(field, slot!(b), mask, u64::unbounded_shl),
        Operation::ShiftRight => shifted(field, slot!(b), mask, u64::unbounded_shr),
        Operation::ShiftRightSigned => shifted(field, slot!(b), mask, |plane, places| {
            sign_extended(plane, instruction.width()).unbounded_shr(places) as u64
        }),
        Operation::Less => if_known(slot!(a), slot!(b), 1, |a, b| (a < b) as u64),
        Operation::LessSigned => if_known(slot!(a), slot!(b), 1, |a, b| {
            (sign_extended(a, at) < sign_extended(b, at)) as u64
        }),
        Operation::AddByBits => add_by_bits(slot!(a), slot!(b), false).masked(mask),
        Operation::SubtractByBits => add_by_bits(slot!(a), slot!(b), true).masked(mask),
        Operation::LessByBits => {
            let sign = if at == 0 { 0 } else { 1 << (at - 1) };
            let [a, b] = [slot!(a), slot!(b)].map(|word| word.xor(Word::known(sign)));
            Word::single_bit(a.possible_ones() < b.known_ones(), a.known_ones() < b.possible_ones())
        }
        Operation::Equal => field.equals(slot!(b)),
        Operation::Identical => Word::known((field.differences(slot!(b)) == 0) as u64),
        Operation::MatchesZ => Word::known((field.differences_but_z(slot!(b)) == 0) as u64),
        Operation::Any => Word::single_bit(field.known_ones() != 0, field.unknown != 0),
        Operation::All => field.equals(Word::known(mask)),
        Operation::Parity => if_known(field, Word::ZERO, 1, |bits, _| bits.count_ones() as u64),
        Operation::Choose => match slot!(c).shifted_down(at).spread() {
            Word { bits, unknown: 0 } => slot!(b).with(bits, field),
            _ => field.either(slot!(b)),
        },
        Operation::Within if field.unknown == 0 && field.bits < instruction.b as u64 => field,
        Operation::Within => Word::X,
        Operation::Select => match slot!(b) {
            Word { bits, unknown: 0 } => view(
                slots,
                Operand { first: instruction.a, width: instruction.c },
            )
            .window(bits as i64, instruction.width(), Word::X),
            _ => Word::X.masked(mask),
        },
        Operation::Load => match slot!(b) {
            Word { bits, unknown: 0 } if bits < instruction.c as u64 => {
                let stride = u16::from_le_bytes([instruction.from, instruction.at]);
                slots[instruction.a as usize + bits as usize * stride as usize]
            }
            _ => Word::X.masked(mask),
        },
        _ => field,
    }
}
