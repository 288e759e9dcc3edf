//! Arithmetic on known values of equal width. The caller clears the bits above that width.

use num_bigint::{BigInt, BigUint, Sign};
use num_traits::{One, Signed, Zero};

use super::{View, Word};

impl View<'_> {
    /// The value as a big integer, with unknown bits read as 0.
    pub fn big(self, is_signed: bool) -> BigInt {
        let bytes = self.words.iter().flat_map(|word| word.known_ones().to_le_bytes());
        let value = BigInt::from_bytes_le(Sign::Plus, &Vec::from_iter(bytes));
        if is_signed && self.sign() == Word::ONES {
            value - (BigInt::one() << self.width)
        } else {
            value
        }
    }
}

/// Stores the value in two's complement.
pub fn store(value: &BigInt, out: &mut [Word]) {
    let fill = if value.is_negative() { u64::MAX } else { 0 };
    let magnitude: BigUint = value.magnitude() - u8::from(value.is_negative());
    let mut digits = magnitude.iter_u64_digits();
    out.fill_with(|| Word::known(digits.next().unwrap_or(0) ^ fill));
}

pub fn add(a: View<'_>, b: View<'_>, subtracts: bool, out: &mut [Word]) {
    let mut carry = subtracts;
    for ((a, b), out) in a.words.iter().zip(b.words).zip(out) {
        let sum;
        (sum, carry) = a.bits.carrying_add(if subtracts { !b.bits } else { b.bits }, carry);
        *out = Word::known(sum);
    }
}

pub fn multiply(a: View<'_>, b: View<'_>, out: &mut [Word]) {
    out.fill(Word::ZERO);
    for (index, a) in a.words.iter().enumerate() {
        let mut carry = 0;
        for (b, out) in b.words.iter().zip(&mut out[index..]) {
            (out.bits, carry) = a.bits.carrying_mul_add(b.bits, out.bits, carry);
        }
    }
}

pub fn is_less(a: View<'_>, b: View<'_>, is_signed: bool) -> bool {
    if is_signed && a.sign() != b.sign() {
        return a.sign() == Word::ONES;
    }
    a.words.iter().rev().map(|word| word.bits).lt(b.words.iter().rev().map(|word| word.bits))
}

pub fn divide(a: View<'_>, b: View<'_>, is_signed: bool, wants_rest: bool, out: &mut [Word]) {
    match (a.integer(is_signed), b.integer(is_signed)) {
        (_, Some(0)) => out.fill(Word::X),
        (Some(a), Some(b)) if out.len() == 1 => {
            let result = if wants_rest { a.wrapping_rem(b) } else { a.wrapping_div(b) };
            out[0] = Word::known(result as u64);
        }
        _ => {
            let (a, b) = (a.big(is_signed), b.big(is_signed));
            store(&if wants_rest { a % b } else { a / b }, out);
        }
    }
}

pub fn power(a: View<'_>, is_signed: bool, b: View<'_>, is_b_signed: bool, out: &mut [Word]) {
    let (base, exponent) = (a.big(is_signed), b.big(is_b_signed));
    if exponent.is_negative() && base.is_zero() {
        out.fill(Word::X);
    } else if exponent.is_negative() && !base.magnitude().is_one() {
        out.fill(Word::ZERO);
    } else {
        store(&base.modpow(&exponent.abs(), &(BigInt::one() << a.width)), out);
    }
}
