//! Translates expressions, and conditions into jumps.

use super::Translator;
use super::builder::PendingJumps;
use super::field::SlotField;
use super::program::{
    INVERT_A, INVERT_B, INVERT_RESULT, Instruction, Operand, Operation, Slot, Wide,
};
use super::value::Value;
use crate::verilog::ir::{Expr, ExprKind, VariableId};
use crate::verilog::logic::{Binary, Unary, Word, ones, word_count, word_spans};

/// An arm of `?:` with more operators than this is skipped by a jump, instead of always being
/// evaluated.
const MAX_EAGER_OPERATORS: usize = 3;

fn is_costly(arm: &Expr) -> bool {
    let mut operators = 0;
    arm.any(&mut |part| {
        let is_free = match &part.kind {
            ExprKind::Read(_, element) => element.constant().is_some(),
            kind => matches!(kind, ExprKind::Constant(_) | ExprKind::Slice(..)),
        };
        operators += if is_free { 0 } else { word_count(part.width) };
        operators > MAX_EAGER_OPERATORS
    })
}

/// An operation, and the inversion flags for its `c` operand.
type Bitwise = (Operation, u32);
const AND: Bitwise = (Operation::And, 0);
const OR: Bitwise = (Operation::And, INVERT_A | INVERT_B | INVERT_RESULT);
const XOR: Bitwise = (Operation::Xor, 0);

/// Strips the outer `~` operators, and returns whether there was an odd number of them.
fn without_inversions(mut expr: &Expr) -> (&Expr, bool) {
    let mut is_inverted = false;
    while let ExprKind::Unary(Unary::Not, inner) = &expr.kind {
        (expr, is_inverted) = (inner, !is_inverted);
    }
    (expr, is_inverted)
}

impl Translator<'_> {
    pub(super) fn value(&mut self, expr: &Expr) -> Value {
        let width = expr.width;
        match &expr.kind {
            ExprKind::Constant(bits) => Value::constant(bits),
            ExprKind::Read(variable, element) => self.read(*variable, element, 0, width),
            ExprKind::Slice(whole, low) => match &whole.kind {
                ExprKind::Read(variable, element) => self.read(*variable, element, *low, width),
                ExprKind::Binary(
                    operator @ (Binary::Add | Binary::Subtract | Binary::Multiply),
                    pair,
                ) if *low == 0 && whole.width <= 64 => self.binary(*operator, pair, width),
                _ => self.value(whole).slice(*low, width),
            },
            ExprKind::Concat(parts) => parts.iter().map(|part| self.value(part)).collect(),
            ExprKind::Repeat(part) => {
                let part = self.value(part);
                if part.width == 1 {
                    self.spread(&part, width)
                } else {
                    std::iter::repeat_n(part.clone(), (width / part.width) as usize).collect()
                }
            }
            ExprKind::Unary(Unary::Not, _) | ExprKind::Binary(Binary::And | Binary::Or, _) => {
                self.logic(expr)
            }
            ExprKind::Unary(operator, a) => {
                let a = self.value(a);
                self.unary(*operator, &a, width)
            }
            ExprKind::Binary(operator, pair) => self.binary(*operator, pair, width),
            ExprKind::Choose(three) => self.choose(three),
            ExprKind::Time | ExprKind::Random => {
                self.rerun();
                let operation =
                    if expr.kind == ExprKind::Time { Operation::Time } else { Operation::Random };
                self.result(Instruction::new(operation), width)
            }
            ExprKind::After(..) => unreachable!("the plan has no statement in an expression"),
        }
    }

    pub(super) fn slot(&mut self, expr: &Expr) -> Slot {
        let value = self.value(expr);
        self.code.word(&value)
    }

    fn result(&mut self, instruction: Instruction, width: u32) -> Value {
        SlotField::whole(self.code.compute(instruction), width).into()
    }

    /// Builds an instruction whose operands are both whole slots.
    fn plain(&mut self, operation: Operation, [a, b]: [&Value; 2], width: u32) -> Instruction {
        Instruction {
            a: self.code.word(a),
            b: self.code.word(b),
            mask: ones(width),
            ..Instruction::new(operation)
        }
    }

    fn read(&mut self, variable: VariableId, element: &Expr, low: u32, count: u32) -> Value {
        let array = self.array(variable);
        let stride = word_count(array.width) as u32;
        if element.constant().is_some() {
            return match element
                .fixed()
                .filter(|element| (0..array.elements.into()).contains(element))
            {
                Some(element) => Value::stored(
                    Operand { first: array.first + stride * element as u32, width: array.width },
                    low,
                    count,
                ),
                None => Value::filled(count, Word::X),
            };
        }
        let (b, [from, at]) = (self.slot(element), (stride as u16).to_le_bytes());
        let load = |word: u32| {
            let width = (array.width - 64 * word).min(64);
            let load = Instruction {
                a: array.first + word,
                b,
                c: array.elements,
                from,
                at,
                mask: ones(width),
                ..Instruction::new(Operation::Load)
            };
            self.result(load, width)
        };
        (low / 64..(low + count).div_ceil(64)).map(load).collect::<Value>().slice(low % 64, count)
    }

    fn spread(&mut self, bit: &Value, width: u32) -> Value {
        let (bit, most) = (self.code.field(bit), width.min(64));
        let word = self
            .result(Instruction { mask: ones(most), ..bit.operand_of(Operation::Spread) }, most);
        word_spans(width).map(|(_, count)| word.slice(0, count)).collect()
    }

    fn unary(&mut self, operator: Unary, a: &Value, width: u32) -> Value {
        match operator {
            Unary::Known => {
                let each = |word: Value| {
                    let field = self.code.field(&word);
                    self.result(field.operand_of(Operation::Known), word.width)
                };
                a.words().map(each).collect()
            }
            Unary::SignExtend if width <= 64 => {
                let field = self.code.field(a);
                self.result(
                    Instruction {
                        at: a.width as u8,
                        mask: ones(width),
                        ..field.operand_of(Operation::SignExtend)
                    },
                    width,
                )
            }
            Unary::SignExtend => {
                [a.clone(), self.spread(&a.slice(a.width - 1, 1), width - a.width)]
                    .into_iter()
                    .collect()
            }
            Unary::Any => self.reduce(Operation::Any, OR, &a.trimmed()),
            Unary::All => self.reduce(Operation::All, AND, a),
            Unary::Parity => self.reduce(Operation::Parity, XOR, &a.trimmed()),
            _ => {
                let (a, result) = (self.code.operand(a), self.code.operand_for(width));
                self.wide(Wide::Unary(operator, a, result), result)
            }
        }
    }

    fn wide(&mut self, operation: Wide, result: Operand) -> Value {
        let c = self.add_location(self.at);
        self.code.emit(Instruction {
            c,
            b: self.code.program.wide.len() as u32,
            ..Instruction::new(Operation::Wide)
        });
        self.code.program.wide.push(operation);
        Value::stored(result, 0, result.width)
    }

    fn bitwise(&mut self, (operation, c): Bitwise, a: &Value, b: &Value) -> Value {
        let each = |(a, b): (Value, Value)| {
            let first = self.code.field(&a);
            let second = if a == b { first } else { self.code.field(&b) };
            self.result(
                Instruction {
                    b: second.slot,
                    at: second.from as u8,
                    c,
                    ..first.operand_of(operation)
                },
                a.width,
            )
        };
        a.words().zip(b.words()).map(each).collect()
    }

    /// `&` or `|` with any `~` around it or its operands, or `~` alone.
    fn logic(&mut self, expr: &Expr) -> Value {
        let (core, is_inverted) = without_inversions(expr);
        let (mut flags, pair) = match &core.kind {
            ExprKind::Binary(Binary::And, pair) => (AND.1, pair),
            ExprKind::Binary(Binary::Or, pair) => (OR.1, pair),
            _ => {
                let value = self.value(core);
                return self.bitwise(
                    (AND.0, INVERT_RESULT * u32::from(is_inverted)),
                    &value,
                    &value,
                );
            }
        };
        let [(a, is_a_inverted), (b, is_b_inverted)] = pair.each_ref().map(without_inversions);
        for (is_set, flag) in
            [(is_inverted, INVERT_RESULT), (is_a_inverted, INVERT_A), (is_b_inverted, INVERT_B)]
        {
            flags ^= flag * u32::from(is_set);
        }
        let (a, b) = (self.value(a), self.value(b));
        self.bitwise((AND.0, flags), &a, &b)
    }

    /// Combines the one-bit results of a value's words.
    fn joined(&mut self, bits: Vec<Value>, join: Bitwise) -> Value {
        bits.into_iter().reduce(|a, b| self.bitwise(join, &a, &b)).unwrap_or_default()
    }

    fn reduce(&mut self, operation: Operation, join: Bitwise, a: &Value) -> Value {
        let each = |word: Value| {
            let field = self.code.field(&word);
            self.result(field.operand_of(operation), 1)
        };
        let bits = a.words().map(each).collect();
        self.joined(bits, join)
    }

    fn compare(&mut self, operation: Operation, a: &Value, b: &Value) -> Value {
        let (a, b) = if a.width <= 64 && a.as_constant().is_some() { (b, a) } else { (a, b) };
        let each = |(a, b): (Value, Value)| {
            let (a, b) = (self.code.field(&a.trimmed()), self.code.word(&b));
            self.result(Instruction { b, ..a.operand_of(operation) }, 1)
        };
        let bits = a.words().zip(b.words()).map(each).collect();
        self.joined(bits, AND)
    }

    fn binary(&mut self, operator: Binary, [left, right]: &[Expr; 2], width: u32) -> Value {
        let (a, b) = (self.value(left), self.value(right));
        let places = right.constant().and_then(|places| places.view().saturated());
        let places = places.map(|places| places.min(a.width.into()) as u32);
        let is_narrow = a.width <= 64 && b.trimmed().width <= 64;
        let is_symbolic = self.guards.is_some();
        let operation = match (operator, places) {
            (Binary::Xor, _) => return self.bitwise(XOR, &a, &b),
            (Binary::Equal, _) => return self.compare(Operation::Equal, &a, &b),
            (Binary::Identical, _) => return self.compare(Operation::Identical, &a, &b),
            (Binary::MatchesZ, _) => return self.compare(Operation::MatchesZ, &a, &b),
            (Binary::ShiftLeft, Some(places)) => {
                return [Value::filled(places, Word::ZERO), a.slice(0, width - places)]
                    .into_iter()
                    .collect();
            }
            (Binary::ShiftRight { is_signed }, Some(places)) => {
                let above = match is_signed && places > 0 {
                    true => self.spread(&a.slice(width - 1, 1), places),
                    false => Value::filled(places, Word::ZERO),
                };
                return [a.slice(places, width - places), above].into_iter().collect();
            }
            (Binary::Select, _) => return self.select(&a, &b, width),
            (Binary::Within, _) if let Some(count) = right.fixed() => {
                let a = self.code.word(&a);
                return self.result(
                    Instruction { a, b: count as u32, ..Instruction::new(Operation::Within) },
                    64,
                );
            }
            (Binary::Add, _) if is_narrow && is_symbolic => Operation::AddByBits,
            (Binary::Subtract, _) if is_narrow && is_symbolic => Operation::SubtractByBits,
            (Binary::Less { is_signed }, _) if is_narrow && is_symbolic => {
                let instruction = self.plain(Operation::LessByBits, [&a, &b], 1);
                let at = if is_signed { a.width as u8 } else { 0 };
                return self.result(Instruction { at, ..instruction }, 1);
            }
            (Binary::Add, _) if is_narrow => Operation::Add,
            (Binary::Subtract, _) if is_narrow => Operation::Subtract,
            (Binary::Multiply, _) if is_narrow => Operation::Multiply,
            (Binary::ShiftLeft, _) if is_narrow => Operation::ShiftLeft,
            (Binary::ShiftRight { is_signed: false }, _) if is_narrow => Operation::ShiftRight,
            (Binary::ShiftRight { is_signed: true }, _) if is_narrow => Operation::ShiftRightSigned,
            (Binary::Less { is_signed }, _) if is_narrow => {
                let operation = if is_signed { Operation::LessSigned } else { Operation::Less };
                let instruction = self.plain(operation, [&a, &b], 1);
                return self.result(Instruction { at: a.width as u8, ..instruction }, 1);
            }
            _ => {
                let (operands, result) =
                    ([&a, &b].map(|each| self.code.operand(each)), self.code.operand_for(width));
                return self.wide(Wide::Binary(operator, operands, result), result);
            }
        };
        let instruction = self.plain(operation, [&a, &b.trimmed()], width);
        self.result(instruction, width)
    }

    /// Adds a constant number of bits to an index.
    pub(super) fn index_above(&mut self, index: Slot, bits: u32) -> Slot {
        if bits == 0 {
            return index;
        }
        let b = self.code.constant(Word::known(bits.into()));
        self.code.compute(Instruction { a: index, b, ..Instruction::new(Operation::Add) })
    }

    fn select(&mut self, whole: &Value, offset: &Value, width: u32) -> Value {
        let (Operand { first: a, width: c }, offset) =
            (self.code.operand(whole), self.code.word(offset));
        let each = |(low, count): (u32, u32)| {
            let b = self.index_above(offset, low);
            self.result(
                Instruction { a, b, c, mask: ones(count), ..Instruction::new(Operation::Select) },
                count,
            )
        };
        word_spans(width).map(each).collect()
    }

    fn choose(&mut self, [condition, yes, no]: &[Expr; 3]) -> Value {
        let condition = self.value(condition);
        let condition = self.code.field(&condition);
        // A skipped arm leaves old values in its slots, which the `Choose` then ignores.
        let mut arm = |arm: &Expr, skipped_at: u32| {
            let skip =
                is_costly(arm).then(|| self.code.jump_if(condition, false, skipped_at, true));
            let value = self.value(arm);
            let field = |word: Value| {
                if skipped_at == 0 {
                    self.code.field(&word)
                } else {
                    SlotField::whole(self.code.word(&word), word.width)
                }
            };
            let fields = Vec::from_iter(value.words().map(field));
            self.code.patch_jumps(skip.unwrap_or_default());
            fields
        };
        let (yes, no) = (arm(yes, 0), arm(no, 1));
        let each = |(yes, no): (SlotField, SlotField)| {
            let (b, c, at) = (no.slot, condition.slot, condition.from as u8);
            self.result(Instruction { b, c, at, ..yes.operand_of(Operation::Choose) }, yes.width)
        };
        yes.into_iter().zip(no).map(each).collect()
    }

    /// Jumps if `bit === level` has the value `when`, and otherwise falls through.
    pub(super) fn branch(&mut self, bit: &Expr, level: bool, when: bool) -> PendingJumps {
        match &bit.kind {
            ExprKind::Unary(Unary::Not, inner) => return self.branch(inner, !level, when),
            ExprKind::Binary(operator @ (Binary::And | Binary::Or), pair) => {
                // Either one operand at that level is enough, or both are needed.
                let is_one_enough = (*operator == Binary::Or) == level;
                let first = self.branch(&pair[0], level, is_one_enough);
                let second = self.branch(&pair[1], level, when);
                if is_one_enough == when {
                    return first.and(second);
                }
                self.code.patch_jumps(first);
                return second;
            }
            ExprKind::Unary(Unary::Any, inner) if !level && inner.width <= 64 => {
                return self.branch_on(inner, 0, when);
            }
            ExprKind::Binary(Binary::Identical | Binary::Equal, _)
                if let Some((value, number, is_exact)) = bit.comparison() =>
            {
                if value.width == 1 && (level || is_exact) {
                    return self.branch(value, number == 1, when == level);
                } else if level || is_exact {
                    return self.branch_on(value, number, when == level);
                }
            }
            _ => {}
        }
        self.branch_on(bit, level.into(), when)
    }

    fn branch_on(&mut self, expr: &Expr, number: u32, when: bool) -> PendingJumps {
        let value = self.value(expr).trimmed();
        let field = self.code.field(&value);
        if u64::from(number) > ones(field.width) {
            return if when { PendingJumps::default() } else { self.code.jump() };
        }
        self.code.jump_if(field, true, number, when)
    }
}
