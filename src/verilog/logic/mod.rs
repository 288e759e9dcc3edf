//! Four-state values of any width, and Verilog's operators on them.

mod arithmetic;
mod operators;
mod real;
mod word;

use smallvec::{SmallVec, smallvec};

pub use operators::{Binary, Resolution, Unary};
pub use real::{RealBinary, RealUnary};
pub use word::{Word, ones};

/// The number of 64-bit words in a value of this width.
pub fn word_count(width: u32) -> usize {
    width.div_ceil(64) as usize
}

/// The lowest bit and the width of each word of a value.
pub fn word_spans(width: u32) -> impl Iterator<Item = (u32, u32)> + Clone {
    (0..width).step_by(64).map(move |low| (low, (width - low).min(64)))
}

/// A borrowed value, least significant word first.
#[derive(Clone, Copy, Debug)]
pub struct View<'a> {
    pub words: &'a [Word],
    pub width: u32,
}

impl View<'_> {
    pub fn is_known(self) -> bool {
        self.words.iter().all(|word| word.unknown == 0)
    }

    /// Reads up to 64 bits, starting at `low`. Bits that are out of range come from `outside`.
    #[inline]
    pub fn window(self, low: i64, count: u32, outside: Word) -> Word {
        let first = low.clamp(0, self.width.into());
        let end = low.saturating_add(count.into()).clamp(0, self.width.into());
        let outside = outside.masked(ones(count));
        if first >= end {
            return outside;
        }
        let (index, shift, inside) = (first as usize / 64, first as u32 % 64, (end - first) as u32);
        let mut found = self.words[index].shifted_down(shift);
        if shift + inside > 64 {
            found = found.joined(self.words[index + 1].shifted_up(64 - shift));
        }
        let place = (first - low) as u32;
        outside.with(ones(inside) << place, found.shifted_up(place))
    }

    /// The sign bit, repeated across a word.
    pub fn sign(self) -> Word {
        self.window(i64::from(self.width) - 1, 1, Word::ZERO).spread()
    }

    /// The value, or `u64::MAX` if it needs more than 64 bits. `None` if a bit is unknown.
    pub fn saturated(self) -> Option<u64> {
        let is_large = self.words.iter().skip(1).any(|word| word.bits != 0);
        let low = self.words.first().map_or(0, |word| word.bits);
        self.is_known().then_some(if is_large { u64::MAX } else { low })
    }

    /// The value, unless it has an unknown bit or does not fit.
    pub fn integer(self, is_signed: bool) -> Option<i64> {
        let outside = if is_signed { self.sign() } else { Word::ZERO };
        let word = |low: u32| self.window(low.into(), 64, outside).bits as i64;
        let fits = (64..self.width + 64).step_by(64).all(|low| word(low) == word(0) >> 63);
        (self.is_known() && fits).then(|| word(0))
    }

    /// The value as characters, without its zero bytes.
    pub fn text(self) -> Vec<u8> {
        let byte = |index: u32| self.window((8 * index).into(), 8, Word::ZERO).known_ones() as u8;
        (0..self.width.div_ceil(8)).rev().map(byte).filter(|&byte| byte != 0).collect()
    }
}

/// An owned value. The bits above its width are 0.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Bits {
    pub words: SmallVec<[Word; 1]>,
    pub width: u32,
}

impl Bits {
    /// A value with `fill` in every word.
    pub fn filled(width: u32, fill: Word) -> Self {
        let mut words = smallvec![fill; word_count(width)];
        trim(&mut words, width);
        Self { words, width }
    }

    pub fn number(width: u32, value: u64) -> Self {
        let mut bits = Self::filled(width, Word::ZERO);
        bits.write(0, Word::known(value), 64);
        bits
    }

    /// Parses digits of `bits_each` bits. `x`, `z` and `?` are digits too.
    pub fn from_digits(digits: &str, bits_each: u32) -> Option<Self> {
        let mut value =
            Self::filled(u32::try_from(digits.len()).ok()?.checked_mul(bits_each)?, Word::ZERO);
        for (digit, index) in digits.chars().rev().zip(0..) {
            let word = match digit {
                'x' | 'X' => Word::X,
                'z' | 'Z' | '?' => Word::Z,
                _ => Word::known(digit.to_digit(1 << bits_each)?.into()),
            };
            value.write(index * i64::from(bits_each), word, bits_each);
        }
        Some(value).filter(|value| value.width > 0)
    }

    /// The value of a string literal. An empty string is one zero byte.
    pub fn of_text(text: &[u8]) -> Self {
        let mut value = Self::filled(8 * text.len().max(1) as u32, Word::ZERO);
        text.iter()
            .rev()
            .zip(0..)
            .for_each(|(&byte, index)| value.write(8 * index, Word::known(byte.into()), 8));
        value
    }

    /// The width without leading zeros.
    pub fn significant_bits(&self) -> u32 {
        let top = self.words.iter().zip(0..).filter(|(word, _)| **word != Word::ZERO).last();
        top.map_or(0, |(word, index)| 64 * index + word.possible_ones().ilog2() + 1)
    }

    pub fn real(value: f64) -> Self {
        Self::number(64, value.to_bits())
    }

    pub fn view(&self) -> View<'_> {
        View { words: &self.words, width: self.width }
    }

    /// Bits that are out of range read as X.
    pub fn slice(&self, low: i64, width: u32) -> Self {
        let word = |(at, count)| self.view().window(low + i64::from(at), count, Word::X);
        Self { words: word_spans(width).map(word).collect(), width }
    }

    /// Bits that are out of range are dropped.
    pub fn write(&mut self, low: i64, value: Word, count: u32) {
        for (index, mask, part) in parts_of_write(self.width, low, value, count) {
            self.words[index] = self.words[index].with(mask, part);
        }
    }

    pub fn insert(&mut self, low: i64, value: &Self) {
        for (&word, (at, count)) in value.words.iter().zip(word_spans(value.width)) {
            self.write(low + i64::from(at), word, count);
        }
    }

    /// Concatenates the parts, with the first as the least significant.
    pub fn joined<'a>(parts: impl Iterator<Item = &'a Self> + Clone) -> Self {
        let mut whole = Self::filled(parts.clone().map(|part| part.width).sum(), Word::ZERO);
        let mut low = 0;
        for part in parts {
            whole.insert(low, part);
            low += i64::from(part.width);
        }
        whole
    }

    pub fn is_true(&self) -> bool {
        self.words.iter().any(|word| word.known_ones() != 0)
    }

    pub fn is_all(&self, fill: Word) -> bool {
        let spans = word_spans(self.width);
        self.words.iter().zip(spans).all(|(word, (_, count))| *word == fill.masked(ones(count)))
    }
}

/// Splits a write of `count` bits at `low` into at most two writes to words. Each is the word's
/// index, the mask of the bits that change, and their new values.
#[inline]
pub fn parts_of_write(
    width: u32,
    low: i64,
    value: Word,
    count: u32,
) -> impl Iterator<Item = (usize, u64, Word)> {
    let first = low.clamp(0, width.into());
    let inside = (low.saturating_add(count.into()).clamp(0, width.into()) - first) as u32;
    let value = if inside > 0 { value.shifted_down((first - low) as u32) } else { value };
    let (index, shift) = (first as usize / 64, first as u32 % 64);
    let lower = (inside > 0).then(|| (index, ones(inside) << shift, value.shifted_up(shift)));
    let upper = (shift + inside > 64)
        .then(|| (index + 1, ones(shift + inside - 64), value.shifted_down(64 - shift)));
    lower.into_iter().chain(upper)
}

/// Clears the bits above the width.
fn trim(words: &mut [Word], width: u32) {
    if let Some(top) = words.last_mut() {
        *top = top.masked(u64::MAX >> (width.wrapping_neg() % 64));
    }
}
