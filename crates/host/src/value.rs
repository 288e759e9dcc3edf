//! The numbers that arguments, beats and globals hold.

use std::fmt;
use std::str::FromStr;

use num_bigint::{BigInt, BigUint, Sign};
use num_traits::ToPrimitive;

use crate::internal::messages::quoted;

/// Avalon-ST's own limit on a beat.
pub const MAX_BITS: u32 = 8192;

/// An integer of any size, or a floating-point number. `true` and `false` are 1 and 0.
///
/// ```
/// use cragen_host::Value;
///
/// assert_eq!(Value::from(200).to_u64(), Some(200));
/// let wide: Value = "0x1_0000_0000_0000_0000".parse()?;
/// assert_eq!(wide, Value::from(1u128 << 64));
/// # Ok::<(), cragen_host::ValueError>(())
/// ```
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Value(pub(crate) Number);

#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) enum Number {
    Integer(BigInt),
    /// The bits of an `f64`: hardware tells 0.0 from -0.0, and a NaN equals itself.
    Float(u64),
}

/// Text that is not a number, or a number that does not fit its type.
#[derive(Clone, Debug)]
pub struct ValueError {
    #[doc(hidden)]
    pub problem: String,
    #[doc(hidden)]
    pub accepted: String,
}

impl fmt::Display for ValueError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.problem, self.accepted)
    }
}

impl std::error::Error for ValueError {}

impl Value {
    /// The value, if it is an integer in the range of `u64`.
    pub fn to_u64(&self) -> Option<u64> {
        self.integer()?.to_u64()
    }

    /// The value, if it is an integer in the range of `i64`.
    pub fn to_i64(&self) -> Option<i64> {
        self.integer()?.to_i64()
    }

    /// The nearest `f64`.
    pub fn to_f64(&self) -> f64 {
        match &self.0 {
            Number::Integer(integer) => integer.to_f64().unwrap_or(f64::NAN),
            Number::Float(bits) => f64::from_bits(*bits),
        }
    }

    pub(crate) fn integer(&self) -> Option<&BigInt> {
        match &self.0 {
            Number::Integer(integer) => Some(integer),
            Number::Float(_) => None,
        }
    }
}

macro_rules! value_from_integers {
    ($($integer:ty),*) => {$(
        impl From<$integer> for Value {
            fn from(integer: $integer) -> Self {
                Self(Number::Integer(integer.into()))
            }
        }
    )*};
}
value_from_integers!(bool, u8, u16, u32, u64, u128, usize, i8, i16, i32, i64, i128, isize);

impl From<f64> for Value {
    fn from(float: f64) -> Self {
        Self(Number::Float(float.to_bits()))
    }
}

impl From<f32> for Value {
    fn from(float: f32) -> Self {
        f64::from(float).into()
    }
}

/// Reads an integer in decimal or after `0x`, `0o` or `0b`, with a sign and `_` allowed.
impl FromStr for Value {
    type Err = ValueError;

    fn from_str(text: &str) -> Result<Self, ValueError> {
        let (sign, unsigned) = match text.strip_prefix('-') {
            Some(rest) => (Sign::Minus, rest),
            None => (Sign::Plus, text.strip_prefix('+').unwrap_or(text)),
        };
        let (radix, digits) = match unsigned.split_at_checked(2) {
            Some(("0x" | "0X", digits)) => (16, digits),
            Some(("0o" | "0O", digits)) => (8, digits),
            Some(("0b" | "0B", digits)) => (2, digits),
            _ => (10, unsigned),
        };
        let digits = if radix == 10 { digits } else { digits.trim_start_matches('_') };
        // Conversion is quadratic, and no type has room for a longer number.
        let plausible = digits.len() <= 2 * MAX_BITS as usize && !digits.starts_with('+');
        plausible
            .then(|| BigUint::parse_bytes(digits.as_bytes(), radix))
            .flatten()
            .map(|magnitude| Self(Number::Integer(BigInt::from_biguint(sign, magnitude))))
            .ok_or_else(|| ValueError {
                problem: format!("{} is not a whole number", quoted(text)),
                accepted: "write it like `200`, `0xC8` or `0b1100_1000`".into(),
            })
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Number::Integer(integer) => integer.fmt(f),
            Number::Float(bits) => write!(f, "{:?}", f64::from_bits(*bits)),
        }
    }
}

impl fmt::Debug for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
