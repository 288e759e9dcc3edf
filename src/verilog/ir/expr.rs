//! Expressions. Their constructors fold constants.

use std::iter;

use super::{Statement, VariableId};
use crate::verilog::logic::{Binary, Bits, Unary, Word};

const MAX_FOLDING_COST: u64 = 1 << 14;

#[derive(Clone, Debug, PartialEq)]
pub struct Expr {
    pub width: u32,
    pub kind: ExprKind,
}

/// Every index and offset is a signed 64-bit value.
#[derive(Clone, Debug, PartialEq)]
pub enum ExprKind {
    Constant(Bits),
    /// Reads a whole element, or X if the index is out of range.
    Read(VariableId, Box<Expr>),
    /// A constant part-select from this bit up, which is wholly in range.
    Slice(Box<Expr>, u32),
    /// The first part is the least significant.
    Concat(Vec<Expr>),
    /// Repeats the operand to fill the width.
    Repeat(Box<Expr>),
    Unary(Unary, Box<Expr>),
    Binary(Binary, Box<[Expr; 2]>),
    /// `?:`, with a condition of one bit.
    Choose(Box<[Expr; 3]>),
    /// Runs the statements, and then evaluates the expression.
    After(Vec<Statement>, Box<Expr>),
    /// The simulation time in femtoseconds, as a real number.
    Time,
    Random,
}

impl From<Bits> for Expr {
    fn from(bits: Bits) -> Self {
        Self { width: bits.width, kind: ExprKind::Constant(bits) }
    }
}

impl Expr {
    pub fn number(width: u32, value: u64) -> Self {
        Bits::number(width, value).into()
    }

    pub fn filled(width: u32, fill: Word) -> Self {
        Bits::filled(width, fill).into()
    }

    pub fn index(value: i64) -> Self {
        Self::number(64, value as u64)
    }

    pub fn constant(&self) -> Option<&Bits> {
        match &self.kind {
            ExprKind::Constant(bits) => Some(bits),
            _ => None,
        }
    }

    /// The value of an index, if it is constant and has no unknown bit.
    pub fn fixed(&self) -> Option<i64> {
        self.constant()?.view().integer(true)
    }

    pub fn operands(&self) -> &[Self] {
        match &self.kind {
            ExprKind::Constant(_) | ExprKind::Time | ExprKind::Random => &[],
            ExprKind::Read(_, one)
            | ExprKind::Slice(one, _)
            | ExprKind::Repeat(one)
            | ExprKind::Unary(_, one)
            | ExprKind::After(_, one) => std::slice::from_ref(one),
            ExprKind::Concat(parts) => parts,
            ExprKind::Binary(_, pair) => &**pair,
            ExprKind::Choose(three) => &**three,
        }
    }

    /// Whether it or an expression within it passes the test.
    pub fn any(&self, test: &mut impl FnMut(&Self) -> bool) -> bool {
        test(self) || self.operands().iter().any(|operand| operand.any(test))
    }

    pub fn has_effects(&self) -> bool {
        self.any(&mut |part| matches!(part.kind, ExprKind::After(..) | ExprKind::Random))
    }

    /// Whether it is only wiring: a few constants and constant selects of variables.
    pub fn is_plain(&self) -> bool {
        let mut size = 0;
        !self.any(&mut |part| {
            size += 1;
            let is_wiring = match &part.kind {
                ExprKind::Read(_, element) => element.constant().is_some(),
                kind => matches!(
                    kind,
                    ExprKind::Constant(_) | ExprKind::Slice(..) | ExprKind::Concat(_)
                ),
            };
            !is_wiring || size > 5
        })
    }

    /// Whether it is a constant whose bits are all alike.
    pub fn is_uniform(&self) -> bool {
        self.constant().is_some_and(|bits| bits.is_all(bits.view().sign()))
    }

    pub fn read(variable: VariableId, element: Self, width: u32) -> Self {
        Self { width, kind: ExprKind::Read(variable, Box::new(element)) }
    }

    pub fn after(statements: Vec<Statement>, value: Self) -> Self {
        if statements.is_empty() {
            return value;
        }
        Self { width: value.width, kind: ExprKind::After(statements, Box::new(value)) }
    }

    pub fn unary(self, operator: Unary, width: u32) -> Self {
        match (&self.kind, operator) {
            (ExprKind::Constant(bits), _) => operator.of(bits, width).into(),
            _ => Self { width, kind: ExprKind::Unary(operator, Box::new(self)) },
        }
    }

    pub fn binary(self, operator: Binary, other: Self, width: u32) -> Self {
        let is_all = |side: &Self, fill| side.constant().is_some_and(|bits| bits.is_all(fill));
        let decides = |fill| {
            is_all(&self, fill) && !other.has_effects()
                || is_all(&other, fill) && !self.has_effects()
        };
        match (self.constant(), other.constant(), operator) {
            // Expensive operations are left to the evaluator and the machine, which limit their
            // steps.
            (Some(a), Some(b), _) if operator.cost(a.width, b.width) <= MAX_FOLDING_COST => {
                operator.of(a, b, width).into()
            }
            (_, _, Binary::And) if decides(Word::ZERO) => Self::filled(width, Word::ZERO),
            (_, _, Binary::Or) if decides(Word::ONES) => Self::filled(width, Word::ONES),
            _ => Self { width, kind: ExprKind::Binary(operator, Box::new([self, other])) },
        }
    }

    /// Applies an operator whose result is as wide as its first operand.
    pub fn with(self, operator: Binary, other: Self) -> Self {
        let width = self.width;
        self.binary(operator, other, width)
    }

    pub fn inverted(self) -> Self {
        let width = self.width;
        self.unary(Unary::Not, width)
    }

    /// The truth value, as one bit.
    pub fn truth(self) -> Self {
        if self.width == 1 { self } else { self.unary(Unary::Any, 1) }
    }

    /// Compares with a number by `===`, so the result is never unknown.
    pub fn is(self, value: u64) -> Self {
        let value = Self::number(self.width, value);
        self.binary(Binary::Identical, value, 1)
    }

    /// Whether a bit is X or Z.
    pub fn has_unknown(self) -> Self {
        self.unary(Unary::Parity, 1).binary(Binary::Identical, Self::filled(1, Word::X), 1)
    }

    /// Combines single bits in a balanced tree. With no bits, the result is `empty`.
    pub fn reduced(mut bits: Vec<Self>, operator: Binary, empty: u64) -> Self {
        if bits.len() <= 1 {
            return bits.pop().unwrap_or_else(|| Self::number(1, empty));
        }
        let later = bits.split_off(bits.len() / 2);
        Self::reduced(bits, operator, empty).with(operator, Self::reduced(later, operator, empty))
    }

    pub fn all(bits: Vec<Self>) -> Self {
        Self::reduced(bits, Binary::And, 1)
    }

    pub fn some(bits: Vec<Self>) -> Self {
        Self::reduced(bits, Binary::Or, 0)
    }

    pub fn choose(self, yes: Self, no: Self) -> Self {
        match (self.constant().map(|bits| bits.words[0]), yes.constant(), no.constant()) {
            (Some(Word { unknown: 0, bits }), ..) => {
                if bits == 1 {
                    yes
                } else {
                    no
                }
            }
            (Some(_), Some(yes), Some(no)) => {
                let words = iter::zip(&yes.words, &no.words).map(|(yes, no)| yes.either(*no));
                Bits { words: words.collect(), width: yes.width }.into()
            }
            _ => Self { width: yes.width, kind: ExprKind::Choose(Box::new([self, yes, no])) },
        }
    }

    pub fn concat(parts: impl IntoIterator<Item = Self>) -> Self {
        let mut parts = Vec::from_iter(parts.into_iter().filter(|part| part.width > 0));
        if parts.len() == 1 {
            return parts.remove(0);
        }
        if parts.iter().all(|part| part.constant().is_some()) {
            return Bits::joined(parts.iter().filter_map(Self::constant)).into();
        }
        Self { width: parts.iter().map(|part| part.width).sum(), kind: ExprKind::Concat(parts) }
    }

    pub fn repeat(self, count: u32) -> Self {
        match self.constant() {
            _ if count == 0 => Self::filled(0, Word::ZERO),
            _ if count == 1 => self,
            Some(bits) if bits.width == 1 => Self::filled(count, bits.words[0].spread()),
            Some(bits) => Bits::joined(iter::repeat_n(bits, count as usize)).into(),
            None => Self { width: self.width * count, kind: ExprKind::Repeat(Box::new(self)) },
        }
    }

    /// A constant part-select, which must be wholly in range.
    pub fn slice(self, low: u32, width: u32) -> Self {
        match self.kind {
            _ if width == self.width => self,
            ExprKind::Constant(bits) => bits.slice(low.into(), width).into(),
            ExprKind::Slice(whole, start) => whole.slice(start + low, width),
            ExprKind::Concat(parts) if !self.has_effects() => {
                let mut end = 0;
                Self::concat(parts.into_iter().filter_map(|part| {
                    let start = end;
                    end += part.width;
                    let (first, last) = (low.max(start), (low + width).min(end));
                    (first < last).then(|| part.slice(first - start, last - first))
                }))
            }
            _ => Self { width, kind: ExprKind::Slice(Box::new(self), low) },
        }
    }

    /// An indexed part-select. Bits that are out of range read as X.
    pub fn select(self, offset: Self, width: u32) -> Self {
        let Some(low) = offset.fixed() else { return self.binary(Binary::Select, offset, width) };
        let [first, end] = [low, low + i64::from(width)].map(|at| at.clamp(0, self.width.into()));
        if first == end {
            return self.binary(Binary::Select, offset, width);
        }
        let (below, inside) = ((first - low) as u32, (end - first) as u32);
        Self::concat([
            Self::filled(below, Word::X),
            self.slice(first as u32, inside),
            Self::filled(width - below - inside, Word::X),
        ])
    }

    pub fn resized(self, width: u32, is_signed: bool) -> Self {
        if width <= self.width {
            self.slice(0, width)
        } else if is_signed {
            self.unary(Unary::SignExtend, width)
        } else {
            let padding = Self::filled(width - self.width, Word::ZERO);
            Self::concat([self, padding])
        }
    }

    /// The sum of two indexes.
    pub fn plus(self, other: Self) -> Self {
        match (self.fixed(), other.fixed()) {
            (Some(0), _) => other,
            (_, Some(0)) => self,
            _ => self.with(Binary::Add, other),
        }
    }

    /// A multiple of an index.
    pub fn times(self, factor: u32) -> Self {
        if factor == 1 { self } else { self.with(Binary::Multiply, Self::index(factor.into())) }
    }

    /// The index if it is in `0..count`, else X.
    pub fn within(self, count: u32) -> Self {
        self.with(Binary::Within, Self::index(count.into()))
    }

    /// Rebuilds the expression with each operand mapped, and folds constants again.
    pub fn rebuilt<E>(&self, mut operand: impl FnMut(&Self) -> Result<Self, E>) -> Result<Self, E> {
        let width = self.width;
        Ok(match &self.kind {
            ExprKind::Constant(_) | ExprKind::Time | ExprKind::Random => self.clone(),
            ExprKind::Read(variable, element) => Self::read(*variable, operand(element)?, width),
            ExprKind::Slice(whole, low) => operand(whole)?.slice(*low, width),
            ExprKind::Concat(parts) => {
                Self::concat(parts.iter().map(operand).collect::<Result<Vec<_>, _>>()?)
            }
            ExprKind::Repeat(part) => operand(part)?.repeat(width / part.width),
            ExprKind::Unary(operator, a) => operand(a)?.unary(*operator, width),
            ExprKind::Binary(Binary::Select, pair) => {
                operand(&pair[0])?.select(operand(&pair[1])?, width)
            }
            ExprKind::Binary(operator, pair) => {
                operand(&pair[0])?.binary(*operator, operand(&pair[1])?, width)
            }
            ExprKind::Choose(three) => {
                operand(&three[0])?.choose(operand(&three[1])?, operand(&three[2])?)
            }
            ExprKind::After(statements, value) => Self::after(statements.clone(), operand(value)?),
        })
    }
}
