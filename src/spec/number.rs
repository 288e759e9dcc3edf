//! A whole number that goes into Verilog. It may be written as YAML writes one, or as Verilog does.

use num_bigint::{BigInt, BigUint};
use num_traits::{One, Signed};

use crate::value::{MAX_BITS, Value, boolean};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Number {
    pub value: BigInt,
    /// The width that a literal like `8'hFF` states. The value fits it.
    pub bits: Option<u32>,
    /// It is a literal like `8'sd5`.
    pub is_signed: bool,
}

impl Number {
    /// `None` for any other text, such as a literal with an `x`, or one too large for its width.
    pub fn parse(text: &str) -> Option<Self> {
        let unsized_number = |value| Self { value, bits: None, is_signed: false };
        let Some((width, literal)) = text.split_once('\'') else {
            let value = boolean(text).map(Value::from).or_else(|| text.parse().ok())?;
            return Some(unsized_number(value.to_string().parse().ok()?));
        };
        if let ("", "0" | "1") = (width, literal) {
            return Some(unsized_number(-BigInt::from(u8::from(literal == "1"))));
        }
        let (width, is_negative) = width.strip_prefix('-').map_or((width, false), |it| (it, true));
        let signed = literal.strip_prefix(['s', 'S']);
        let (base, digits) = signed.unwrap_or(literal).split_at_checked(1)?;
        let prefixes = [("h", "0x"), ("b", "0b"), ("o", "0o"), ("d", "")];
        let (_, prefix) = prefixes.iter().find(|(known, _)| base.eq_ignore_ascii_case(known))?;
        let is_digits = digits.bytes().all(|byte| byte.is_ascii_hexdigit() || byte == b'_');
        let mut number = Self::parse(&format!("{prefix}{digits}")).filter(|_| is_digits)?;
        if !width.is_empty() {
            let bits = width.parse().ok().filter(|bits| (1..=MAX_BITS).contains(bits))?;
            number.bits = Some(number.in_bits(bits).map(|_| bits)?);
        }
        let value = if is_negative { -number.value } else { number.value };
        Some(Self { value, is_signed: signed.is_some(), ..number })
    }

    /// Its bits at this width, in two's complement. `None` if it does not fit.
    pub fn in_bits(&self, bits: u32) -> Option<BigUint> {
        let needed = match self.value.is_negative() {
            true => (-&self.value - 1u8).bits() + 1,
            false => self.value.bits(),
        };
        (needed <= u64::from(bits))
            .then(|| (&self.value & ((BigInt::one() << bits) - 1u8)).into_parts().1)
    }

    /// As a Verilog constant. One with no width has only 32 bits there, so a larger one is given a width.
    pub fn to_verilog(&self) -> String {
        let (value, sign) = (&self.value, if self.is_signed { "s" } else { "" });
        match self.bits {
            Some(bits) if value.is_negative() => format!("-{bits}'{sign}h{:x}", value.abs()),
            Some(bits) => format!("{bits}'{sign}h{value:x}"),
            None if value.bits() < 32 => value.to_string(),
            None if value.is_negative() => format!("-{}'sd{}", value.bits() + 1, value.abs()),
            None => format!("{}'h{value:x}", value.bits()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Number;

    #[test]
    fn a_number_keeps_its_value_in_verilog() {
        let cases = [
            ("true", "1"),
            ("0x1_0", "16"),
            ("-3", "-3"),
            ("0x80000000", "32'h80000000"),
            ("-0x80000000", "-33'sd2147483648"),
            ("8'hFF", "8'hff"),
            ("4'B1_0", "4'h2"),
            ("-8'sd2", "-8'sh2"),
            ("'d7", "7"),
            ("'1", "-1"),
        ];
        for (text, verilog) in cases {
            assert_eq!(Number::parse(text).unwrap().to_verilog(), verilog, "{text}");
        }
        for text in
            ["", "1.5", "4'hFF", "4'bx", "0'd0", "8'd-1", "8'dtrue", "8'", "a'h1", "8'h1'h1"]
        {
            assert_eq!(Number::parse(text), None, "{text}");
        }
    }

    #[test]
    fn a_number_fits_a_width_as_signed_or_as_unsigned() {
        let in_byte = |text| Number::parse(text).unwrap().in_bits(8).map(|bits| bits.to_string());
        let found = ["255", "256", "-128", "-129", "-1"].map(in_byte);
        assert_eq!(
            found.each_ref().map(Option::as_deref),
            [Some("255"), None, Some("128"), None, Some("255")]
        );
    }
}
