//! TRANSITIONAL: expressions as text, for the register core only.

use std::fmt;
use std::ops::Range;

pub const HIGH: &str = "1'b1";

/// `{high, low}`, or a lone part as it is.
pub fn concatenation(low_to_high: &[String]) -> String {
    match low_to_high {
        [only] => only.clone(),
        parts => format!("{{{}}}", parts.iter().rev().cloned().collect::<Vec<_>>().join(", ")),
    }
}

pub fn bit_range(bits: Range<u32>) -> String {
    Bits(bits).to_string()
}

/// Prints as `[7:0]`, or as `[3]` if it is one bit.
pub struct Bits(pub Range<u32>);

impl fmt::Display for Bits {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0.len() {
            1 => write!(f, "[{}]", self.0.start),
            _ => write!(f, "[{}:{}]", self.0.end - 1, self.0.start),
        }
    }
}

/// The bits that are set, as ranges from the lowest up.
pub fn runs_of_ones(mask: u64) -> impl Iterator<Item = Range<u32>> {
    let starts = (0..u64::BITS).filter(move |bit| (mask & !(mask << 1)) >> bit & 1 == 1);
    starts.map(move |start| start..start + (mask >> start).trailing_ones())
}

/// Part of a signal that is `width` bits wide, or its bare name for all of it.
pub fn select(signal: &str, width: u32, bits: Range<u32>) -> String {
    if bits == (0..width) { signal.into() } else { [signal, &bit_range(bits)].concat() }
}

pub fn hex_literal(bits: u32, value: u64) -> String {
    format!("{bits}'h{value:0digits$x}", digits = bits.div_ceil(4) as usize)
}

/// Pads the left sides to one width.
pub fn aligned_pairs(pairs: &[(String, String)]) -> impl Iterator<Item = (String, &str)> {
    let column = pairs.iter().map(|(left, _)| left.len()).max().unwrap_or(0);
    pairs.iter().map(move |(left, right)| (super::wrap::padded(left, column), right.as_str()))
}
