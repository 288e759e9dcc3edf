//! A value as a list of pieces, so that slices and concatenations cost no instruction of their own.

use smallvec::{SmallVec, smallvec};

use super::builder::Builder;
use super::field::SlotField;
use super::program::{Instruction, Operand, Operation, Slot};
use crate::verilog::logic::{Bits, Word, ones, word_count, word_spans};

#[derive(Clone, Copy, PartialEq)]
pub enum Piece {
    Field(SlotField),
    Constant(Word, u32),
}

impl Piece {
    pub fn width(self) -> u32 {
        match self {
            Self::Field(SlotField { width, .. }) | Self::Constant(_, width) => width,
        }
    }

    fn slice(self, low: u32, width: u32) -> Self {
        match self {
            _ if width == self.width() => self,
            Self::Field(field) => {
                Self::Field(SlotField { from: field.from + low, width, is_whole: false, ..field })
            }
            Self::Constant(word, _) => {
                Self::Constant(word.shifted_down(low).masked(ones(width)), width)
            }
        }
    }
}

/// The pieces are least significant first, each with the bit at which it starts.
#[derive(Clone, Default, PartialEq)]
pub struct Value {
    pieces: SmallVec<[(u32, Piece); 2]>,
    pub width: u32,
}

impl From<SlotField> for Value {
    fn from(field: SlotField) -> Self {
        Self { pieces: smallvec![(0, Piece::Field(field))], width: field.width }
    }
}

impl FromIterator<Self> for Value {
    fn from_iter<T: IntoIterator<Item = Self>>(parts: T) -> Self {
        let mut whole = Self::default();
        parts.into_iter().flat_map(|part| part.pieces).for_each(|(_, piece)| whole.push(piece));
        whole
    }
}

impl Value {
    pub fn constant(bits: &Bits) -> Self {
        let pieces = word_spans(bits.width)
            .zip(&bits.words)
            .map(|((low, count), &word)| (low, Piece::Constant(word, count)));
        Self { pieces: pieces.collect(), width: bits.width }
    }

    pub fn filled(width: u32, fill: Word) -> Self {
        Self::constant(&Bits::filled(width, fill))
    }

    /// `count` bits of a value that is stored in consecutive slots, starting at bit `low`.
    pub fn stored(Operand { first, width }: Operand, low: u32, count: u32) -> Self {
        let words = (low / 64..(low + count).div_ceil(64))
            .map(|index| SlotField::whole(first + index, (width - 64 * index).min(64)).into());
        Self::from_iter(words).slice(low % 64, count)
    }

    fn push(&mut self, piece: Piece) {
        match (self.pieces.last_mut(), piece) {
            (Some((_, Piece::Field(last))), Piece::Field(next))
                if last.slot == next.slot && last.from + last.width == next.from =>
            {
                (last.width, last.is_whole) = (last.width + next.width, false);
            }
            _ => self.pieces.push((self.width, piece)),
        }
        self.width += piece.width();
    }

    pub fn pieces(&self) -> impl Iterator<Item = (u32, Piece)> + Clone {
        self.pieces.iter().copied()
    }

    pub fn slice(&self, low: u32, width: u32) -> Self {
        let mut part = Self::default();
        let first = self.pieces.partition_point(|(start, piece)| start + piece.width() <= low);
        for &(start, piece) in
            self.pieces[first..].iter().take_while(|(start, _)| *start < low + width)
        {
            let (from, end) = (low.max(start), (low + width).min(start + piece.width()));
            if from < end {
                part.push(piece.slice(from - start, end - from));
            }
        }
        part
    }

    pub fn words(&self) -> impl Iterator<Item = Self> {
        word_spans(self.width).map(|(low, count)| self.slice(low, count))
    }

    /// The value without its constant leading zeros, but at least one bit wide.
    pub fn trimmed(&self) -> Self {
        let top =
            self.pieces.iter().rfind(|(_, piece)| !matches!(piece, Piece::Constant(Word::ZERO, _)));
        self.slice(0, top.map_or(1, |(start, piece)| start + piece.width()))
    }

    pub fn as_field(&self) -> Option<SlotField> {
        match self.pieces[..] {
            [(_, Piece::Field(field))] => Some(field),
            _ => None,
        }
    }

    /// The value if it is constant. It must have at most 64 bits.
    pub fn as_constant(&self) -> Option<Word> {
        self.pieces().try_fold(Word::ZERO, |whole, (start, piece)| match piece {
            Piece::Constant(word, _) => Some(whole.joined(word.shifted_up(start))),
            Piece::Field(_) => None,
        })
    }
}

impl Builder {
    /// A slot that holds a value of at most 64 bits, and nothing else.
    pub fn word(&mut self, value: &Value) -> Slot {
        let (mut base, mut fields) = (Word::ZERO, SmallVec::<[_; 4]>::new());
        for (start, piece) in value.pieces() {
            match piece {
                Piece::Constant(word, _) => base = base.joined(word.shifted_up(start)),
                Piece::Field(field) => fields.push((start, field)),
            }
        }
        let (mut slot, rest) = match fields[..] {
            [(0, first), ref rest @ ..] if base == Word::ZERO && first.is_whole => {
                (first.slot, rest)
            }
            [(0, first), ref rest @ ..] if base == Word::ZERO => {
                (self.compute(first.operand_of(Operation::Extract)), rest)
            }
            _ => (self.constant(base), &fields[..]),
        };
        for &(start, field) in rest {
            slot = self.compute(Instruction {
                b: slot,
                at: start as u8,
                ..field.operand_of(Operation::Insert)
            });
        }
        slot
    }

    /// Like [`word`](Self::word), but the slot may hold other bits too.
    pub fn field(&mut self, value: &Value) -> SlotField {
        value.as_field().unwrap_or_else(|| SlotField::whole(self.word(value), value.width))
    }

    /// Copies the value to temporary slots, where no store can change it.
    pub fn copied(&mut self, value: &Value) -> Value {
        let copy = |word: Value| match word.as_constant() {
            Some(_) => word,
            None => {
                let field = self.field(&word);
                SlotField::whole(self.compute(field.operand_of(Operation::Extract)), word.width)
                    .into()
            }
        };
        value.words().map(copy).collect()
    }

    /// Allocates slots for a result of any width.
    pub fn operand_for(&mut self, width: u32) -> Operand {
        let first = if width <= 64 {
            self.temporary()
        } else {
            self.allocate(&[Word::ZERO], word_count(width) as u32)
        };
        Operand { first, width }
    }

    /// The value in consecutive slots.
    pub fn operand(&mut self, value: &Value) -> Operand {
        let width = value.width;
        if width <= 64 {
            return Operand { first: self.word(value), width };
        }
        if let Some((_, Piece::Field(SlotField { slot: first, .. }))) = value.pieces().next()
            && *value == Value::stored(Operand { first, width }, 0, width)
        {
            return Operand { first, width };
        }
        let words = Vec::from_iter(value.words());
        let first = self.allocate(
            &Vec::from_iter(words.iter().map(|word| word.as_constant().unwrap_or(Word::ZERO))),
            1,
        );
        for (word, to) in words.iter().zip(first..).filter(|(word, _)| word.as_constant().is_none())
        {
            let field = self.field(word);
            self.emit(Instruction { to, ..field.operand_of(Operation::Extract) });
        }
        Operand { first, width }
    }
}
