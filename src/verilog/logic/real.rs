//! Real numbers, which are held as their 64 bits.

use num_bigint::BigInt;
use num_traits::{FromPrimitive, ToPrimitive};

use super::{View, Word, arithmetic};

type Function = fn(f64) -> f64;

const FUNCTIONS: [(&str, Function); 20] = [
    ("-", |value| -value),
    ("$rtoi", f64::trunc),
    ("$ln", f64::ln),
    ("$log10", f64::log10),
    ("$exp", f64::exp),
    ("$sqrt", f64::sqrt),
    ("$floor", f64::floor),
    ("$ceil", f64::ceil),
    ("$sin", f64::sin),
    ("$cos", f64::cos),
    ("$tan", f64::tan),
    ("$asin", f64::asin),
    ("$acos", f64::acos),
    ("$atan", f64::atan),
    ("$sinh", f64::sinh),
    ("$cosh", f64::cosh),
    ("$tanh", f64::tanh),
    ("$asinh", f64::asinh),
    ("$acosh", f64::acosh),
    ("$atanh", f64::atanh),
];

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RealUnary(u8);

impl RealUnary {
    pub const NEGATE: Self = Self(0);
    pub const TRUNCATE: Self = Self(1);

    pub fn named(name: &str) -> Option<Self> {
        FUNCTIONS.iter().position(|(known, _)| *known == name).map(|index| Self(index as u8))
    }

    pub(super) fn apply(self, value: f64) -> f64 {
        FUNCTIONS[usize::from(self.0)].1(value)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum RealBinary {
    Add,
    Subtract,
    Multiply,
    Divide,
    Power,
    Atan2,
    Hypot,
    Less,
    AtMost,
    Equal,
}

impl RealBinary {
    pub(super) fn apply(self, a: f64, b: f64) -> Word {
        match self {
            Self::Add => word(a + b),
            Self::Subtract => word(a - b),
            Self::Multiply => word(a * b),
            Self::Divide => word(a / b),
            Self::Power => word(a.powf(b)),
            Self::Atan2 => word(a.atan2(b)),
            Self::Hypot => word(a.hypot(b)),
            Self::Less => Word::known((a < b).into()),
            Self::AtMost => Word::known((a <= b).into()),
            Self::Equal => Word::known((a == b).into()),
        }
    }
}

impl View<'_> {
    /// The real number whose bits these are.
    pub fn real(self) -> f64 {
        value(self)
    }
}

pub fn value(view: View<'_>) -> f64 {
    if view.is_known() { f64::from_bits(view.words[0].bits) } else { 0.0 }
}

pub fn word(value: f64) -> Word {
    Word::known(value.to_bits())
}

pub fn from_integer(view: View<'_>, is_signed: bool) -> f64 {
    match view.integer(is_signed) {
        Some(small) => small as f64,
        None => view.big(is_signed).to_f64().unwrap_or(f64::INFINITY),
    }
}

pub fn to_integer(value: f64, out: &mut [Word]) {
    match BigInt::from_f64(value.round()) {
        Some(rounded) => arithmetic::store(&rounded, out),
        None => out.fill(Word::X),
    }
}
