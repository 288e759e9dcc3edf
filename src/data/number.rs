//! Converts a decimal number, in any of its notations, to the bits of a type.

use super::bits::clear_padding;
use crate::value::{MAX_BITS, Type, Value, boolean};

/// Thousands separators that can go with either decimal mark.
const GROUP_MARKS: [char; 6] = [' ', '\u{a0}', '\u{202f}', '\u{2009}', '\'', '\u{2019}'];
/// No type has room for a whole number of more digits.
const MAX_DIGITS: i64 = MAX_BITS as i64 / 3;

/// Enough decimal places to write any `f64` exactly.
const FLOAT_PLACES: usize = 1074;

/// The decimal mark. The other character may be a thousands separator.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mark {
    Point,
    Comma,
}

impl Mark {
    pub const BOTH: [Self; 2] = [Self::Point, Self::Comma];

    fn characters(self) -> (char, char) {
        if self == Self::Point { ('.', ',') } else { (',', '.') }
    }
}

pub enum Number<'a> {
    Digits(Digits<'a>),
    Flag(bool),
    NotFinite(f64),
}

pub struct Digits<'a> {
    is_negative: bool,
    /// The integer part, with any thousands separators.
    whole: &'a str,
    fraction: &'a str,
    /// What follows the `e`.
    exponent: &'a str,
}

pub enum ConversionError {
    DoesNotFit,
    /// The program that wrote it may have dropped its last digits.
    Rounded,
}

fn is_digits(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_digit())
}

/// As in `12,345,678`.
pub fn is_grouped(text: &str, mark: char) -> bool {
    let mut groups = text.split(mark);
    let first = groups.next().unwrap_or_default();
    (1..=3).contains(&first.len())
        && !first.starts_with('0')
        && is_digits(first)
        && groups.all(|group| group.len() == 3 && is_digits(group))
}

pub fn without_sign(text: &str) -> &str {
    text.strip_prefix(['-', '+', '\u{2212}']).unwrap_or(text)
}

impl<'a> Number<'a> {
    pub fn parse(text: &'a str, mark: Mark) -> Option<Self> {
        let (unsigned, (point, thousands)) = (without_sign(text), mark.characters());
        let is_negative = unsigned.len() < text.len() && !text.starts_with('+');
        let digits = |whole, fraction, exponent| {
            Some(Self::Digits(Digits { is_negative, whole, fraction, exponent }))
        };
        if is_digits(unsigned) {
            return digits(unsigned, "", "").filter(|_| !unsigned.is_empty());
        }
        if unsigned.starts_with(char::is_alphabetic) {
            let float = || unsigned.parse().ok().map(|it: f64| if is_negative { -it } else { it });
            return boolean(text).map(Self::Flag).or_else(|| float().map(Self::NotFinite));
        }
        let (mantissa, exponent) = unsigned.split_once(['e', 'E']).unwrap_or((unsigned, "0"));
        let (whole, fraction) = mantissa.split_once(point).unwrap_or((mantissa, ""));
        let power = exponent.strip_prefix(['-', '+']).unwrap_or(exponent);
        let mut marks = GROUP_MARKS.into_iter().chain([thousands]);
        // Nobody groups the digits before an exponent.
        let is_whole = is_digits(whole)
            || (mantissa.len() == unsigned.len() && marks.any(|mark| is_grouped(whole, mark)));
        let has_digits = whole.len() + fraction.len() > 0 && !power.is_empty();
        digits(whole, fraction, exponent)
            .filter(|_| has_digits && is_whole && is_digits(fraction) && is_digits(power))
    }

    /// Appends the number to `bytes`. For an enum, any number of its integer type is taken.
    pub fn push(&self, ty: &Type, bytes: &mut Vec<u8>) -> Result<(), ConversionError> {
        let fits = match (self, ty) {
            (&Self::Flag(flag), Type::Bool | Type::Unsigned(1)) => {
                push_integer(flag.into(), ty, bytes)
            }
            (Self::Flag(_), _) => false,
            (&Self::NotFinite(float), _) => push_float(float, ty, bytes),
            (Self::Digits(digits), _) if has_fractions(ty) => push_text(&digits.plain(), ty, bytes),
            (Self::Digits(digits), Type::Enum(own)) => digits.push_whole(&own.base, bytes)?,
            (Self::Digits(digits), _) => digits.push_whole(ty, bytes)?,
        };
        if fits { Ok(()) } else { Err(ConversionError::DoesNotFit) }
    }
}

impl Digits<'_> {
    fn digits(&self) -> impl DoubleEndedIterator<Item = u8> + Clone {
        self.whole.bytes().chain(self.fraction.bytes()).filter(u8::is_ascii_digit)
    }

    fn sign(&self) -> &'static str {
        if self.is_negative { "-" } else { "" }
    }

    fn signed(&self, magnitude: i128) -> i128 {
        if self.is_negative { -magnitude } else { magnitude }
    }

    /// The number in a notation that Rust parses.
    fn plain(&self) -> String {
        let whole = self.whole.chars().filter(char::is_ascii_digit);
        let (sign, fraction, power) = (self.sign(), self.fraction, self.power());
        format!("{sign}0{}.{fraction}e{power}", String::from_iter(whole))
    }

    fn power(&self) -> i64 {
        let most = if self.exponent.starts_with('-') { i32::MIN } else { i32::MAX };
        if self.exponent.is_empty() { 0 } else { self.exponent.parse().unwrap_or(most).into() }
    }

    /// Appends the number exactly, at any width. Returns whether it is whole and fits.
    fn push_whole(&self, ty: &Type, bytes: &mut Vec<u8>) -> Result<bool, ConversionError> {
        if let ("", "", Ok(small)) = (self.fraction, self.exponent, self.whole.parse()) {
            return Ok(push_integer(self.signed(small), ty, bytes));
        }
        let significant = self.digits().skip_while(|&digit| digit == b'0');
        let (count, zeros) =
            (significant.clone().count() as i64, self.power() - self.fraction.len() as i64);
        if count == 0 {
            return Ok(push_integer(0, ty, bytes));
        }
        let length = count + zeros;
        if !(1..=MAX_DIGITS).contains(&length)
            || significant.clone().skip(length as usize).any(|digit| digit != b'0')
        {
            return Ok(false);
        }
        let digits = significant.chain(std::iter::repeat(b'0')).take(length as usize);
        let text = |digits| {
            format!("{}{}", self.sign(), String::from_iter(Iterator::map(digits, char::from)))
        };
        if zeros > 0 && self.may_be_rounded(|| text(digits.clone())) {
            return Err(ConversionError::Rounded);
        }
        let small = digits
            .clone()
            .try_fold(0i128, |sum, digit| sum.checked_mul(10)?.checked_add((digit - b'0').into()));
        Ok(match small {
            Some(small) => push_integer(self.signed(small), ty, bytes),
            None => push_text(&text(digits), ty, bytes),
        })
    }

    /// Whether a program may have rounded this number, whose exponent reaches past its last digit.
    /// `exact` gives its digits with the missing ones as zeros.
    fn may_be_rounded(&self, exact: impl Fn() -> String) -> bool {
        /// Enough to tell any two `f64` apart.
        const FLOAT_DIGITS: usize = 17;
        // People write `1e6`, and programs `1e+06`. By default programs keep five digits or more,
        // but Excel keeps as few as three from 1E+11 on.
        let is_by_program = self.exponent.starts_with('+') && self.exponent.len() > 2;
        let significant = self.digits().rev().skip_while(|&digit| digit == b'0').count();
        let is_short = significant < if self.power() < 11 { 5 } else { 3 };
        let is_a_float =
            || exact().parse().is_ok_and(|float: f64| format!("{float:.0}") == exact());
        is_by_program && !is_short && !(self.digits().count() >= FLOAT_DIGITS && is_a_float())
    }
}

/// Whether a type takes numbers that are not whole.
pub fn has_fractions(ty: &Type) -> bool {
    matches!(ty, Type::F32 | Type::F64 | Type::Fixed(_))
}

fn push_text(text: &str, ty: &Type, bytes: &mut Vec<u8>) -> bool {
    ty.parse(text).is_ok_and(|value| push_value(&value, ty, bytes))
}

fn push_value(value: &Value, ty: &Type, bytes: &mut Vec<u8>) -> bool {
    ty.encode(value).map(|encoded| bytes.extend(encoded)).is_ok()
}

/// Returns whether it fits. A file may hold millions, so this allocates nothing.
pub fn push_integer(integer: i128, ty: &Type, bytes: &mut Vec<u8>) -> bool {
    let fits = match ty {
        Type::F32 => return push_float((integer as f32).into(), ty, bytes),
        Type::F64 => return push_float(integer as f64, ty, bytes),
        Type::Enum(own) => return push_integer(integer, &own.base, bytes),
        Type::Fixed(_) => return push_text(&integer.to_string(), ty, bytes),
        Type::Signed(bits) => matches!(integer >> (bits - 1).min(i128::BITS - 1), 0 | -1),
        _ => integer >= 0 && integer.unbounded_shr(ty.bits()) == 0,
    };
    let start = bytes.len();
    bytes.extend(integer.to_le_bytes());
    bytes.resize(start + ty.bytes(), if integer < 0 { u8::MAX } else { 0 });
    fits && clear_padding(&mut bytes[start..], ty)
}

/// Returns whether it fits. An integer type takes only a whole number, and fixed point rounds.
pub fn push_float(float: f64, ty: &Type, bytes: &mut Vec<u8>) -> bool {
    match ty {
        Type::F32 | Type::F64 => push_value(&float.into(), ty, bytes),
        Type::Enum(own) => push_float(float, &own.base, bytes),
        // Scaling by a power of two is exact, unless it overflows.
        Type::Fixed(own) => match float * 2f64.powi(own.fraction_bits as i32) {
            raw if raw.is_finite() => push_float(raw.round_ties_even(), &own.base, bytes),
            _ => push_text(&format!("{float:.FLOAT_PLACES$}"), ty, bytes),
        },
        _ if float.fract() != 0.0 => false,
        _ if float.abs() < i128::MAX as f64 => push_integer(float as i128, ty, bytes),
        _ => push_text(&format!("{float:.0}"), ty, bytes),
    }
}
