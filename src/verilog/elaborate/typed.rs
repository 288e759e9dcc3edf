//! Expressions, sized in the two passes that the standard describes. A [`Typed`] has an
//! expression's self-determined width and sign, and [`Typed::sized`] then propagates those of the
//! context down to its operands.

use super::types::{Shape, Type};
use crate::verilog::ir::{Expr, Statement};
use crate::verilog::logic::{Binary, Bits, Unary, Word};
use crate::verilog::{Location, Result};

pub struct Typed {
    pub ty: Type,
    pub term: Term,
}

/// Picks the signed or the unsigned form of an operator.
pub type Signed = fn(bool) -> Binary;

pub enum Term {
    /// The context does not reach its operands, and can only extend the result.
    SelfDetermined(Expr),
    /// A literal like `'1` or `'bx`, whose top bit is repeated to fill any width.
    Fill(Bits),
    /// A streaming concatenation. In a wider target it is left-aligned.
    Stream(Expr),
    Not(Box<Typed>),
    Binary(Signed, Box<[Typed; 2]>),
    /// A shift or a power, whose second operand is self-determined.
    ShiftOrPower(Signed, Box<Typed>, Expr),
    Choose(Expr, Box<[Typed; 2]>),
}

impl Typed {
    pub fn new(ty: Type, value: Expr) -> Self {
        Self { ty, term: Term::SelfDetermined(value) }
    }

    pub fn unsigned(value: Expr) -> Self {
        Self::new(Type::vector(value.width, false), value)
    }

    pub fn int(value: i64) -> Self {
        Self::new(Type::INT, Expr::number(32, value as u64))
    }

    pub fn fill(bits: Bits, is_signed: bool) -> Self {
        Self { ty: Type::vector(bits.width, is_signed), term: Term::Fill(bits) }
    }

    /// Lowers the expression in a context of this width, which must be at least its own.
    pub fn sized(self, width: u32, is_signed: bool) -> Expr {
        let both = |pair: Box<[Self; 2]>| pair.map(|operand| operand.sized(width, is_signed));
        match self.term {
            Term::SelfDetermined(value) | Term::Stream(value) => value.resized(width, is_signed),
            Term::Fill(bits) => Expr::from(bits).resized(width, true),
            Term::Not(operand) => operand.sized(width, is_signed).inverted(),
            Term::Binary(operator, pair) => {
                let [a, b] = both(pair);
                a.with(operator(is_signed), b)
            }
            Term::ShiftOrPower(operator, a, b) => {
                a.sized(width, is_signed).with(operator(is_signed), b)
            }
            Term::Choose(condition, pair) => {
                let [yes, no] = both(pair);
                condition.choose(yes, no)
            }
        }
    }

    /// Lowers the expression at its self-determined width and sign.
    pub fn finished(self) -> Expr {
        let (width, is_signed) = (self.ty.width(), self.ty.is_signed);
        self.sized(width, is_signed)
    }

    pub fn real(self) -> Expr {
        match (self.ty.is_real(), self.ty.is_signed) {
            (true, _) => self.finished(),
            (false, is_signed) => self.finished().unary(Unary::ToReal { is_signed }, 64),
        }
    }

    pub fn numeric(self, at: Location) -> Result<Self> {
        match self.ty.bits {
            _ if self.ty.is_unpacked() => {
                Err(at.error("an unpacked array or struct cannot be used as a number"))
            }
            0 => Err(at.error("this has zero width")),
            _ => Ok(self),
        }
    }

    pub fn integral(self, at: Location) -> Result<Self> {
        if self.ty.is_real() {
            return Err(at.error("a real number cannot be used here"));
        }
        self.numeric(at)
    }

    pub fn require_unambiguous_sign(&self, at: Location) -> Result<()> {
        match self.ty.shape {
Shape::LargeDecimal => Err(at.error("tools disagree on the sign of an unsized decimal number of 2147483648 or more, and the sign matters here; give it a size, as in `64'sd`")),
_ => Ok(()),
}
    }

    /// The same value, evaluated after these statements have run.
    pub fn after(self, before: Vec<Statement>) -> Self {
        if before.is_empty() {
            return self;
        }
        Self::new(self.ty.clone(), Expr::after(before, self.finished()))
    }

    /// Converts the value as an assignment to a variable of type `ty` would.
    pub fn converted(self, ty: &Type, at: Location) -> Result<Expr> {
        let (width, source) = (ty.checked_width(at)?, self.ty.clone());
        if width > 32 {
            self.require_unambiguous_sign(at)?;
        }
        let value = match self.term {
            Term::Stream(value) if value.width <= width && !ty.is_real() => {
                Expr::concat([Expr::filled(width - value.width, Word::ZERO), value])
            }
            Term::Stream(_) => {
                return Err(at.error("this streaming concatenation is wider than its target"));
            }
            _ if ty.is_unpacked() && !source.is_laid_out_as(ty) => {
                return Err(at.error(
                    "this does not have the shape of the array or struct that it is assigned to",
                ));
            }
            _ if ty.is_unpacked() => self.finished(),
            _ if ty.is_real() => return Ok(self.numeric(at)?.real()),
            _ if source.is_real() => self.finished().unary(Unary::FromReal, width),
            _ => {
                self.numeric(at)?.sized(source.width().max(width), source.is_signed).slice(0, width)
            }
        };
        let may_be_unknown = source.is_four_state || source.is_real();
        Ok(if may_be_unknown && !ty.is_four_state {
            value.unary(Unary::Known, width)
        } else {
            value
        })
    }
}
