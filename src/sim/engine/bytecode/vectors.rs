//! Values of any width, as instructions on their words.

use std::iter;

use super::program::{Builder, Slot};
use super::word::{Field, Operator, Word, ones};

/// Where a value will lie, least significant word first.
#[derive(Clone, Debug, Default)]
pub struct Vector {
    pub words: Vec<Slot>,
    pub width: u32,
    pub is_signed: bool,
}

impl Vector {
    pub fn bit(slot: Slot) -> Self {
        Self { words: vec![slot], width: 1, is_signed: false }
    }

    pub fn only_word(&self) -> Option<Slot> {
        (self.words.len() == 1).then(|| self.words[0])
    }
}

/// The bits in use of each word of a value.
pub fn masks(width: u32) -> impl Iterator<Item = u64> {
    (0..width).step_by(64).map(move |low| ones((width - low).min(64)))
}

/// Cuts a move of `width` bits at the ends of words. Each field comes with the indexes of the word
/// that it leaves and the one that it enters.
pub fn fields(from: u32, to: u32, width: u32) -> impl Iterator<Item = (usize, usize, Field)> {
    let mut moved = 0;
    iter::from_fn(move || {
        let (from, to) = (from + moved, to + moved);
        let step = (width - moved).min(64 - from % 64).min(64 - to % 64);
        moved += step;
        let field = Field { from: (from % 64) as u8, to: (to % 64) as u8, width: step as u8 };
        (step > 0).then_some((from as usize / 64, to as usize / 64, field))
    })
}

impl Builder {
    /// `fill` makes a word from the mask of its bits.
    pub fn filled(&mut self, width: u32, fill: fn(u64) -> Word) -> Vector {
        let words = masks(width).map(|mask| self.constant(fill(mask))).collect();
        Vector { words, width, is_signed: false }
    }

    pub fn zeros(&mut self, width: u32) -> Vector {
        self.filled(width, |_| Word::known(0))
    }

    /// Puts `width` bits of `source`, from `low` up, on top of `whole`.
    pub fn append(&mut self, whole: &mut Vector, source: &Vector, low: u32, width: u32) {
        let zero = self.number(0);
        for (from, to, field) in fields(low, whole.width, width) {
            if to == whole.words.len() {
                whole.words.push(zero);
            }
            let (word, bits_in_word) = (source.words[from], source.width - 64 * from as u32);
            if field.to == 0 && u32::from(field.width) == bits_in_word.min(64) {
                whole.words[to] = word;
            } else if word != zero {
                whole.words[to] =
                    self.compute(Operator::Insert(field), [whole.words[to], word, zero]);
            }
        }
        whole.width += width;
    }

    /// The parts come least significant first.
    pub fn joined<'v>(&mut self, parts: impl IntoIterator<Item = &'v Vector>) -> Vector {
        let mut whole = Vector::default();
        parts.into_iter().for_each(|part| self.append(&mut whole, part, 0, part.width));
        whole
    }

    /// Bits above the value are X.
    pub fn slice(&mut self, value: &Vector, low: u32, width: u32) -> Vector {
        let inside = value.width.saturating_sub(low).min(width);
        let (mut whole, outside) = (Vector::default(), self.filled(width - inside, Word::x));
        self.append(&mut whole, value, low, inside);
        self.append(&mut whole, &outside, 0, outside.width);
        whole
    }

    pub fn spread(&mut self, bit: Slot, width: u32) -> Vector {
        let words = masks(width).map(|mask| self.masked(Operator::Spread, bit, bit, mask));
        Vector { words: words.collect(), width, is_signed: false }
    }

    /// What lies above a value: its sign, or zeros.
    pub fn extension(&mut self, value: &Vector, width: u32) -> Vector {
        if !value.is_signed || value.width == 0 || width == 0 {
            return self.zeros(width);
        }
        let sign = self.slice(value, value.width - 1, 1);
        self.spread(sign.words[0], width)
    }

    pub fn resized(&mut self, value: &Vector, width: u32) -> Vector {
        let kept = self.slice(value, 0, width.min(value.width));
        let above = self.extension(value, width - kept.width);
        Vector { is_signed: value.is_signed, ..self.joined([&kept, &above]) }
    }

    pub fn masked(&mut self, operator: Operator, a: Slot, b: Slot, mask: u64) -> Slot {
        let mask = self.number(mask);
        self.compute(operator, [a, b, mask])
    }

    /// Applies an operator to each pair of words, once the narrower value is extended.
    pub fn zipped(&mut self, operator: Operator, a: &Vector, b: &Vector) -> Vector {
        let (width, is_signed) = (a.width.max(b.width), a.is_signed && b.is_signed);
        let [a, b] = [a, b].map(|value| self.resized(value, width).words);
        let pairs = a.into_iter().zip(b).zip(masks(width));
        let words = pairs.map(|((a, b), mask)| self.masked(operator, a, b, mask)).collect();
        Vector { words, width, is_signed }
    }

    pub fn inverted(&mut self, value: &Vector) -> Vector {
        let ones = self.filled(value.width, Word::known);
        Vector { is_signed: value.is_signed, ..self.zipped(Operator::Xor, value, &ones) }
    }

    pub fn folded(&mut self, operator: Operator, words: &[Slot]) -> Option<Slot> {
        words.iter().copied().reduce(|a, b| self.compute(operator, [a, b, b]))
    }

    /// Whether a test of equality holds for every word.
    pub fn all(&mut self, test: Operator, a: &Vector, b: &Vector) -> Option<Vector> {
        let each = self.zipped(test, a, b);
        self.folded(Operator::And, &each.words).map(Vector::bit)
    }

    pub fn is_zero(&mut self, value: &Vector) -> Option<Vector> {
        let zeros = self.zeros(value.width);
        self.all(Operator::Equal, value, &zeros)
    }

    /// One bit, as a condition sees the value.
    pub fn truth(&mut self, value: &Vector) -> Option<Slot> {
        if value.width == 1 {
            return value.only_word();
        }
        let is_zero = self.is_zero(value)?;
        self.inverted(&is_zero).only_word()
    }
}
