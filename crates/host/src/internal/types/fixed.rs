//! Fixed point. A value of it is its raw integer.

use num_bigint::BigInt;
use num_traits::{One, Signed};

use super::{MAX_BITS, Type};
use crate::internal::messages::quoted;
use crate::value::{Number, Value, ValueError};

#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Fixed {
    pub name: String,
    pub description: String,
    /// A `uN` or an `iN`.
    pub base: Type,
    /// The raw integer is the number times two to this power.
    pub fraction_bits: u32,
}

/// No type has room for more digits, or for a higher power of ten.
const MAX_DIGITS: usize = 2 * MAX_BITS as usize;

impl Fixed {
    /// Reads a decimal number exactly, and rounds it to the nearest value. A tie goes to the even one.
    pub(super) fn parse(&self, text: &str) -> Result<Value, ValueError> {
        let raw = decimal(text).map(|(digits, exponent)| {
            let power = |exponent: i32| BigInt::from(10).pow(exponent.max(0) as u32);
            rounded((digits << self.fraction_bits) * power(exponent), &power(-exponent))
        });
        let value = raw.map(|raw| Value(Number::Integer(raw)));
        value.filter(|value| self.base.encode(value).is_ok()).ok_or_else(|| {
            let (least, most) = self.base.range();
            let [least, most] = [least, most].map(|raw| self.show(&raw));
            ValueError {
                problem: format!("{} does not fit `{}`", quoted(text), self.name),
                accepted: format!("`{}` takes a decimal number from {least} to {most}", self.name),
            }
        })
    }

    /// The shortest decimal that reads back as this raw value.
    pub(super) fn show(&self, raw: &BigInt) -> String {
        let one = BigInt::one() << self.fraction_bits;
        let (mut places, mut power) = (1, BigInt::from(10));
        let digits = loop {
            let digits = rounded(raw.abs() * &power, &one);
            if rounded(&digits * &one, &power) == raw.abs() {
                break format!("{digits:0width$}", width = places + 1);
            }
            (places, power) = (places + 1, power * 10);
        };
        let (whole, fraction) = digits.split_at(digits.len() - places);
        format!("{}{whole}.{fraction}", if raw.is_negative() { "-" } else { "" })
    }
}

/// The digits of a number like `-1.5e3`, and the power of ten that scales them.
fn decimal(text: &str) -> Option<(BigInt, i32)> {
    let text = text.replace('_', "");
    let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((&text, "0"));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let exponent = exponent.parse::<i32>().ok()?;
    let is_plausible = mantissa.len().max(exponent.unsigned_abs() as usize) <= MAX_DIGITS
        && fraction.bytes().all(|byte| byte.is_ascii_digit());
    let digits = is_plausible.then(|| [whole, fraction].concat().parse().ok())??;
    Some((digits, exponent - fraction.len() as i32))
}

/// The nearest integer to a fraction whose denominator is positive.
fn rounded(numerator: BigInt, denominator: &BigInt) -> BigInt {
    let (quotient, twice_rest) = (numerator.abs() / denominator, numerator.abs() % denominator * 2);
    let rounds_up = twice_rest > *denominator || twice_rest == *denominator && quotient.bit(0);
    (quotient + u8::from(rounds_up)) * numerator.signum()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn q4_4() -> Fixed {
        let (name, description) = ("q".into(), String::new());
        Fixed { name, description, base: Type::Signed(8), fraction_bits: 4 }
    }

    #[test]
    fn a_decimal_is_rounded_to_the_nearest_value_and_a_tie_to_the_even_one() {
        let cases = [
            ("1", 16),
            ("-1.5", -24),
            (".5", 8),
            ("+2.", 32),
            ("0.1", 2),
            ("-0.09", -1),
            ("0.03125", 0),
            ("0.031250000000000000000000001", 1),
            ("-0.09375", -2),
            ("25e-2", 4),
            ("7.96", 127),
            ("-8.03", -128),
        ];
        for (text, raw) in cases {
            assert_eq!(q4_4().parse(text).unwrap(), raw.into(), "{text}");
        }
        for text in ["7.97", "-8.04", "0x10", ".", "", ".-5", "1e999999999", ".nan", "true"] {
            assert!(q4_4().parse(text).is_err(), "{text}");
        }
    }

    #[test]
    fn every_value_shows_as_a_decimal_that_reads_back() {
        for raw in -128..128 {
            assert_eq!(q4_4().parse(&q4_4().show(&raw.into())).unwrap(), raw.into());
        }
        let shown = [-128, -1, 0, 4, 127].map(|raw| q4_4().show(&raw.into()));
        assert_eq!(shown, ["-8.0", "-0.06", "0.0", "0.25", "7.94"]);
    }
}
