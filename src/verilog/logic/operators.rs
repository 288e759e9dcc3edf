//! The result of each operator. The operands already have the widths that Verilog's rules require.

use super::{Bits, RealBinary, RealUnary, View, Word, arithmetic, ones, real, trim, word_spans};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Unary {
    Not,
    /// `|a`
    Any,
    /// `&a`
    All,
    /// `^a`
    Parity,
    SignExtend,
    /// Converts to two states: X and Z become 0.
    Known,
    /// Converts to a signed 64-bit index, or to X if it is so large that a sum of indexes could
    /// overflow.
    Index {
        is_signed: bool,
    },
    Clog2,
    CountOnes,
    ToReal {
        is_signed: bool,
    },
    /// Rounds a real number to an integer.
    FromReal,
    Real(RealUnary),
}

/// How a net resolves two drivers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Resolution {
    Wire,
    And,
    Or,
    /// The second driver is weak.
    Pull,
    /// The second driver is a supply.
    Supply,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Binary {
    And,
    Or,
    Xor,
    Add,
    Subtract,
    Multiply,
    Divide {
        is_signed: bool,
    },
    Remainder {
        is_signed: bool,
    },
    Power {
        is_signed: bool,
        is_exponent_signed: bool,
    },
    ShiftLeft,
    ShiftRight {
        is_signed: bool,
    },
    Less {
        is_signed: bool,
    },
    Equal,
    /// `===`
    Identical,
    /// `==?`
    Wildcard,
    /// The comparison of `casez`.
    MatchesZ,
    /// The comparison of `casex`.
    MatchesX,
    /// The bits of `a` from index `b` up. Bits that are out of range read as X.
    Select,
    /// The index `a` if it is in `0..b`, else X.
    Within,
    Resolve(Resolution),
    Real(RealBinary),
}

const MAX_INDEX: u64 = 1 << 36;

impl Unary {
    pub fn of(self, a: &Bits, width: u32) -> Bits {
        let mut result = Bits::filled(width, Word::ZERO);
        self.apply(a.view(), &mut result.words, width);
        result
    }

    pub fn apply(self, a: View<'_>, out: &mut [Word], width: u32) {
        let words = || a.words.iter().copied();
        let count = || words().map(|word| u64::from(word.known_ones().count_ones())).sum::<u64>();
        let if_known = |value| if a.is_known() { Word::known(value) } else { Word::X };
        match self {
            Self::Not => fill(out, words().map(|word| word.xor(Word::ONES))),
            Self::Any => out[0] = Word::single_bit(count() > 0, !a.is_known()),
            Self::All => {
                let mut spans = words().zip(word_spans(a.width));
                let is_possible = spans.all(|(word, (_, bits))| word.possible_ones() == ones(bits));
                out[0] = Word::single_bit(is_possible && a.is_known(), is_possible);
            }
            Self::Parity => out[0] = if_known(count() & 1),
            Self::SignExtend => shift(a, Some(0), a.sign(), out),
            Self::Known => fill(out, words().map(|word| Word::known(word.known_ones()))),
            Self::Index { is_signed } => {
                let index = a.integer(is_signed).filter(|index| index.unsigned_abs() <= MAX_INDEX);
                out[0] = index.map_or(Word::X, |index| Word::known(index as u64));
            }
            Self::Clog2 => {
                let top = words().zip(0..).filter(|(word, _)| word.bits != 0).last();
                let floor = top.map_or(0, |(word, index)| 64 * index + word.bits.ilog2());
                out[0] = if_known(u64::from(floor) + u64::from(count() > 1));
            }
            Self::CountOnes => out[0] = Word::known(count()),
            Self::ToReal { is_signed } => out[0] = real::word(real::from_integer(a, is_signed)),
            Self::FromReal => real::to_integer(real::value(a), out),
            Self::Real(function) => out[0] = real::word(function.apply(real::value(a))),
        }
        trim(out, width);
    }
}

impl Binary {
    /// An estimate of the word operations that it takes, for operands of these widths.
    pub fn cost(self, a_width: u32, b_width: u32) -> u64 {
        let words = u64::from(a_width.div_ceil(64));
        match self {
            Self::Multiply | Self::Divide { .. } | Self::Remainder { .. } => words * words,
            Self::Power { .. } => (words * words + 64) * u64::from(b_width),
            _ => words,
        }
    }

    pub fn of(self, a: &Bits, b: &Bits, width: u32) -> Bits {
        let mut result = Bits::filled(width, Word::ZERO);
        self.apply(a.view(), b.view(), &mut result.words, width);
        result
    }

    pub fn apply(self, a: View<'_>, b: View<'_>, out: &mut [Word], width: u32) {
        let pairs = || a.words.iter().copied().zip(b.words.iter().copied());
        let nowhere = |differences: fn(Word, Word) -> u64| {
            Word::known(pairs().all(|(a, b)| differences(a, b) == 0).into())
        };
        let everywhere = |equals: fn(Word, Word) -> Word| {
            pairs().fold(Word::known(1), |so_far, (a, b)| so_far.and(equals(a, b)))
        };
        let places = || b.saturated().map(|places| places.min(MAX_INDEX) as i64);
        match self {
            Self::And => fill(out, pairs().map(|(a, b)| a.and(b))),
            Self::Or => fill(out, pairs().map(|(a, b)| a.or(b))),
            Self::Xor => fill(out, pairs().map(|(a, b)| a.xor(b))),
            Self::Resolve(rule) => fill(out, pairs().map(|(a, b)| rule.apply(a, b))),
            Self::Equal => out[0] = everywhere(Word::equals),
            Self::Wildcard => {
                out[0] = everywhere(|a, b| a.masked(!b.unknown).equals(b.masked(!b.unknown)));
            }
            Self::Identical => out[0] = nowhere(Word::differences),
            Self::MatchesZ => out[0] = nowhere(Word::differences_but_z),
            Self::MatchesX => out[0] = nowhere(|a, b| a.differences(b) & !(a.unknown | b.unknown)),
            Self::ShiftLeft => shift(a, places().map(|places| -places), Word::ZERO, out),
            Self::ShiftRight { is_signed } => {
                shift(a, places(), if is_signed { a.sign() } else { Word::ZERO }, out);
            }
            Self::Select => shift(a, b.integer(true), Word::X, out),
            Self::Real(operator) => out[0] = operator.apply(real::value(a), real::value(b)),
            _ if !(a.is_known() && b.is_known()) => out.fill(Word::X),
            Self::Within => {
                out[0] = if a.words[0].bits < b.words[0].bits { a.words[0] } else { Word::X };
            }
            Self::Add => arithmetic::add(a, b, false, out),
            Self::Subtract => arithmetic::add(a, b, true, out),
            Self::Multiply => arithmetic::multiply(a, b, out),
            Self::Less { is_signed } => {
                out[0] = Word::known(arithmetic::is_less(a, b, is_signed).into());
            }
            Self::Divide { is_signed } => arithmetic::divide(a, b, is_signed, false, out),
            Self::Remainder { is_signed } => arithmetic::divide(a, b, is_signed, true, out),
            Self::Power { is_signed, is_exponent_signed } => {
                arithmetic::power(a, is_signed, b, is_exponent_signed, out);
            }
        }
        trim(out, width);
    }
}

impl Resolution {
    fn apply(self, a: Word, b: Word) -> Word {
        let both = match self {
            Self::Wire => a.either(b),
            Self::And => a.and(b),
            Self::Or => a.or(b),
            Self::Pull => a,
            Self::Supply => b,
        };
        both.with(b.floating(), a).with(a.floating(), b)
    }
}

fn fill(out: &mut [Word], words: impl Iterator<Item = Word>) {
    out.iter_mut().zip(words).for_each(|(place, word)| *place = word);
}

/// The bits of `a` from `low` up, or all X if `low` is unknown.
fn shift(a: View<'_>, low: Option<i64>, outside: Word, out: &mut [Word]) {
    let word = |low: i64, index: i64| a.window(low.saturating_add(64 * index), 64, outside);
    fill(out, (0..).map(|index| low.map_or(Word::X, |low| word(low, index))));
}
