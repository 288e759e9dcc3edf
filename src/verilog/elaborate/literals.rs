//! Numbers and strings.

use num_bigint::BigUint;
use sv_lexer::Kind;

use super::typed::Typed;
use super::types::{Shape, Type, checked_width};
use super::{Location, Node, Result};
use crate::verilog::ir::{Expr, Radix};
use crate::verilog::limits::MAX_DECIMAL_DIGITS;
use crate::verilog::logic::{Bits, Word};
use crate::verilog::read::femtoseconds;

pub fn literal(node: Node<'_>) -> Result<Typed> {
    let (at, text) = (node.at(), || String::from_iter(node.words()).replace('_', ""));
    let real = |value: Option<f64>| {
        let value = value.ok_or_else(|| at.error("this is not a number"))?;
        Ok(Typed::new(Type::REAL, Bits::real(value).into()))
    };
    match node.first_token_kind() {
        Some(Kind::RealLiteral) => real(text().parse().ok()),
        Some(Kind::TimeLiteral) => {
            real(femtoseconds(&text()).map(|time| time / node.settings().femtoseconds))
        }
        Some(Kind::UnbasedUnsizedLiteral) => {
            let digit = Bits::from_digits(&node.word()[1..], Radix::Binary as u32);
            Ok(Typed::fill(digit.ok_or_else(|| node.unsupported())?, false))
        }
        Some(Kind::StringLiteral) => {
            if node.word().contains(char::REPLACEMENT_CHARACTER) {
                return Err(at.error("this string is not UTF-8; save the file as that, or write its bytes like `\\351`"));
            }
            let bytes = string(node).unwrap_or_default();
            let width = checked_width(8 * bytes.len().max(1) as u64, at)?;
            let value = Bits::of_text(&bytes);
            Ok(Typed::new(Type::of(width.into(), false, true, Shape::StringLiteral), value.into()))
        }
        Some(Kind::IntegerLiteral | Kind::IntegerBase) => integer(&text(), at),
        _ => Err(node.unsupported()),
    }
}

fn integer(text: &str, at: Location) -> Result<Typed> {
    let Some((size, based)) = text.split_once('\'') else {
        let value = decimal(text, at)?;
        require_32_bits(&value, at)?;
        let shape = if value.width == 32 { Shape::LargeDecimal } else { Shape::Vector };
        return Ok(Typed::new(
            Type::of(32, true, true, shape),
            Expr::from(value).resized(32, false),
        ));
    };
    let based = based.to_ascii_lowercase();
    let (is_signed, based) = based.strip_prefix('s').map_or((false, &*based), |rest| (true, rest));
    let (base, digits) = based.split_at(1);
    checked_width(digits.len() as u64, at)?;
    let value = match base {
        "d" if !matches!(digits, "x" | "z" | "?") => Some(decimal(digits, at)?),
        "b" | "d" => Bits::from_digits(digits, Radix::Binary as u32),
        "o" => Bits::from_digits(digits, Radix::Octal as u32),
        _ => Bits::from_digits(digits, Radix::Hex as u32),
    };
    let value =
        value.ok_or_else(|| at.error("this number has a digit that is not valid in its base"))?;
    let extends_with_unknown = value.view().sign().unknown != 0;
    let width = match size.parse() {
        _ if size.is_empty() && extends_with_unknown && value.width < 36 => 32,
        _ if size.is_empty() => require_32_bits(&value, at).map(|()| 32)?,
        Ok(0) => return Err(at.error("a number needs at least one bit")),
        size => size.unwrap_or(u64::MAX),
    };
    let value = Expr::from(value).resized(checked_width(width, at)?, extends_with_unknown);
    match value.constant() {
        Some(bits) if size.is_empty() && extends_with_unknown => {
            Ok(Typed::fill(bits.clone(), is_signed))
        }
        _ => Ok(Typed::new(Type::vector(value.width, is_signed), value)),
    }
}

/// Some tools keep the bits above 32, and some drop them.
fn require_32_bits(value: &Bits, at: Location) -> Result<()> {
    match value.significant_bits() {
        ..=32 => Ok(()),
        _ => Err(at.error("a number of over 32 bits needs its size, as in `64'd`")),
    }
}

fn decimal(digits: &str, at: Location) -> Result<Bits> {
    if let Ok(small) = digits.parse::<u64>() {
        return Ok(Bits::number(small.checked_ilog2().unwrap_or(0) + 1, small));
    }
    if digits.len() > MAX_DECIMAL_DIGITS {
        return Err(at.unsupported(format!("a decimal number of over {MAX_DECIMAL_DIGITS} digits")));
    }
    let value: BigUint = digits.parse().map_err(|_| at.error("this is not a decimal number"))?;
    Ok(Bits {
        words: value.iter_u64_digits().map(Word::known).collect(),
        width: value.bits() as u32,
    })
}

/// The bytes of a string literal, or `None` for any other node.
pub fn string(node: Node<'_>) -> Option<Vec<u8>> {
    let quoted = node.word().strip_prefix('"')?.strip_suffix('"')?;
    let (mut bytes, mut rest) = (Vec::new(), quoted.bytes().peekable());
    while let Some(byte) = rest.next() {
        if byte != b'\\' {
            bytes.push(byte);
            continue;
        }
        let radix = if rest.next_if_eq(&b'x').is_some() { 16 } else { 8 };
        let digits = std::iter::from_fn(|| {
            rest.next_if(|&digit| char::from(digit).is_digit(radix))
                .and_then(|digit| char::from(digit).to_digit(radix))
        });
        let code =
            digits.take(if radix == 8 { 3 } else { 2 }).reduce(|high, low| high * radix + low);
        bytes.extend(code.map(|code| code as u8).or_else(|| match rest.next()? {
            b'\n' => None,
            b'n' => Some(b'\n'),
            b't' => Some(b'\t'),
            b'a' => Some(7),
            b'v' => Some(11),
            b'f' => Some(12),
            other => Some(other),
        }));
    }
    Some(bytes)
}
