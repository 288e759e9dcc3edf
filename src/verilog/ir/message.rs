//! Prints values as `$display` does.

use num_bigint::BigInt;

use super::{Conversion, Piece};
use crate::verilog::logic::{View, Word, ones};

/// Each conversion takes the next value.
pub fn render<'a>(message: &[Piece], mut values: impl Iterator<Item = View<'a>>) -> String {
    let mut text = String::new();
    for piece in message {
        match *piece {
            Piece::Text(ref plain) => text.push_str(plain),
            Piece::Value { conversion, width, is_left, pads_with_zeros } => {
                let Some(value) = values.next() else { break };
                let (shortest, natural) = convert(conversion, value);
                let padding = width.unwrap_or(natural).saturating_sub(shortest.chars().count());
                let has_zeros = match conversion {
                    Conversion::Digits(_) => true,
                    Conversion::Decimal { .. } | Conversion::Real { .. } => pads_with_zeros,
                    Conversion::Character | Conversion::Text => false,
                };
                let (sign, rest) =
                    shortest.split_at(usize::from(has_zeros && shortest.starts_with('-')));
                let fill = if has_zeros && !is_left { "0" } else { " " }.repeat(padding);
                text.extend(if is_left { [sign, rest, &fill] } else { [sign, &fill, rest] });
            }
        }
    }
    text
}

/// The text without padding, and the field width to use if the format gives none.
fn convert(conversion: Conversion, value: View<'_>) -> (String, usize) {
    match conversion {
        Conversion::Digits(radix) => {
            let step = radix as u32;
            let digit = |low: u32| {
                let count = step.min(value.width - low);
                let word = value.window(low.into(), count, Word::ZERO);
                unknown_digit(View { words: &[word], width: count })
                    .or(char::from_digit(word.bits as u32, 16))
            };
            let all =
                String::from_iter((0..value.width).step_by(step as usize).rev().filter_map(digit));
            let zeros = all
                .bytes()
                .take(all.len().saturating_sub(1))
                .take_while(|&digit| digit == b'0')
                .count();
            (all[zeros..].into(), all.len())
        }
        Conversion::Decimal { is_signed } => {
            let largest =
                (BigInt::from(1) << (value.width - u32::from(is_signed))) - u8::from(!is_signed);
            let natural = largest.to_string().len() + usize::from(is_signed);
            (
                unknown_digit(value).map_or_else(|| value.big(is_signed).to_string(), String::from),
                natural,
            )
        }
        Conversion::Character => (char::from(value.words[0].known_ones() as u8).into(), 1),
        Conversion::Text => {
            let text = String::from_utf8_lossy(&value.text()).into_owned();
            let padding = value.width.div_ceil(8) as usize - value.text().len();
            let natural = text.chars().count() + if text.is_empty() { 0 } else { padding };
            (text, natural)
        }
        Conversion::Real { style, precision } => (real(value.real(), style, precision), 0),
    }
}

/// Lower case if all bits are X or all are Z, and upper case if only some are.
fn unknown_digit(value: View<'_>) -> Option<char> {
    let spans = || value.words.iter().zip(crate::verilog::logic::word_spans(value.width));
    let is_all = |fill: Word| spans().all(|(word, (_, count))| *word == fill.masked(ones(count)));
    let has_x = value.words.iter().any(|word| word.unknown & !word.bits != 0);
    (!value.is_known()).then(|| match has_x {
        true if is_all(Word::X) => 'x',
        true => 'X',
        false if is_all(Word::Z) => 'z',
        false => 'Z',
    })
}

/// Formats a real number as C's `printf` does.
fn real(value: f64, style: char, precision: usize) -> String {
    let digits = if style == 'g' { precision.max(1) - 1 } else { precision };
    let scientific = format!("{value:.digits$e}");
    let Some((mantissa, exponent)) = scientific.split_once('e') else {
        return scientific.to_lowercase();
    };
    let exponent: i64 = exponent.parse().unwrap_or(0);
    let trimmed = |text: &str| match style == 'g' && text.contains('.') {
        true => text.trim_end_matches('0').trim_end_matches('.').to_owned(),
        false => text.to_owned(),
    };
    match style {
        'f' => format!("{value:.precision$}"),
        'g' if (-4..=digits as i64).contains(&exponent) => {
            trimmed(&format!("{value:.0$}", (digits as i64 - exponent) as usize))
        }
        _ => format!("{}e{exponent:+03}", trimmed(mantissa)),
    }
}
