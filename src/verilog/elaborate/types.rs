//! Data types, with their parameters resolved. A value of any type is one flat vector, in which an
//! array's leftmost element and a struct's first member are the most significant.

use std::rc::Rc;

use crate::verilog::limits::MAX_BITS;
use crate::verilog::logic::{Bits, Word};
use crate::verilog::{Location, Result};

#[derive(Clone, Debug)]
pub struct Type {
    pub bits: u64,
    pub is_signed: bool,
    pub is_four_state: bool,
    pub shape: Shape,
}

#[derive(Clone, Debug)]
pub enum Shape {
    /// One bit with no range.
    Scalar,
    /// `[bits - 1:0]`
    Vector,
    Real,
    /// The type of an unsized decimal number of 2^31 or more. Some tools read that as negative.
    LargeDecimal,
    /// A vector that was written as a string.
    StringLiteral,
    /// A `string`. Only a parameter may be one, and it is as long as its value.
    Text,
    Array {
        element: Rc<Type>,
        range: Range,
        is_packed: bool,
    },
    /// A struct or a union. `name` is that of its first `typedef`.
    Struct {
        name: Option<Rc<str>>,
        members: Rc<[Member]>,
        is_packed: bool,
    },
    Enum {
        base: Rc<Type>,
        values: Rc<[Bits]>,
        /// The name of each value, except for those from a range like `S[3]`.
        names: Rc<[String]>,
        name: Option<Rc<str>>,
    },
}

#[derive(Clone, Debug)]
pub struct Member {
    pub name: String,
    pub ty: Type,
    pub low: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Range {
    pub left: i64,
    pub right: i64,
}

impl Range {
    pub fn count(self) -> u64 {
        self.left.abs_diff(self.right) + 1
    }

    pub fn low(self) -> i64 {
        self.left.min(self.right)
    }

    pub fn is_ascending(self) -> bool {
        self.left < self.right
    }

    /// The indexes from right to left, which is their order in a flat value.
    pub fn indexes(self) -> impl DoubleEndedIterator<Item = i64> {
        let step = if self.is_ascending() { -1 } else { 1 };
        (0..self.count() as i64).map(move |position| self.right + step * position)
    }
}

impl Type {
    pub const LOGIC: Self = Self::of(1, false, true, Shape::Scalar);
    pub const INT: Self = Self::of(32, true, false, Shape::Vector);
    pub const REAL: Self = Self::of(64, true, false, Shape::Real);

    pub const fn of(bits: u64, is_signed: bool, is_four_state: bool, shape: Shape) -> Self {
        Self { bits, is_signed, is_four_state, shape }
    }

    pub fn vector(width: u32, is_signed: bool) -> Self {
        Self::of(width.into(), is_signed, true, Shape::Vector)
    }

    pub fn array(self, range: Range, is_packed: bool) -> Self {
        let (bits, is_four_state) = (self.bits.saturating_mul(range.count()), self.is_four_state);
        Self::of(
            bits,
            false,
            is_four_state,
            Shape::Array { element: self.into(), range, is_packed },
        )
    }

    /// The same type, as a `typedef` declares it.
    pub fn named(mut self, typedef: &str) -> Self {
        if let Shape::Struct { name, .. } | Shape::Enum { name, .. } = &mut self.shape {
            name.get_or_insert_with(|| typedef.into());
        }
        self
    }

    /// The width of a type that has already passed [`checked_width`].
    pub fn width(&self) -> u32 {
        self.bits as u32
    }

    pub fn checked_width(&self, at: Location) -> Result<u32> {
        checked_width(self.bits, at)
    }

    pub fn is_real(&self) -> bool {
        matches!(self.shape, Shape::Real)
    }

    pub fn is_unpacked(&self) -> bool {
        matches!(
            self.shape,
            Shape::Array { is_packed: false, .. } | Shape::Struct { is_packed: false, .. }
        )
    }

    pub fn is_integral(&self) -> bool {
        !self.is_real() && !self.is_unpacked()
    }

    /// The element type and the range of the outermost dimension.
    pub fn dimension(&self) -> Option<(Self, Range)> {
        match &self.shape {
            Shape::Array { element, range, .. } => Some((Self::clone(element), *range)),
            Shape::Enum { base, .. } => base.dimension(),
            _ if self.is_integral() => {
                let bit = Self::of(1, false, self.is_four_state, Shape::Scalar);
                Some((bit, Range { left: self.bits as i64 - 1, right: 0 }))
            }
            _ => None,
        }
    }

    /// The unpacked dimensions, and the type of the elements.
    pub fn unpacked(&self) -> (Vec<Range>, &Self) {
        let (mut ranges, mut inner) = (Vec::new(), self);
        while let Shape::Array { element, range, is_packed: false } = &inner.shape {
            ranges.push(*range);
            inner = element;
        }
        (ranges, inner)
    }

    pub fn element_count(&self) -> u64 {
        self.bits / self.unpacked().1.bits
    }

    /// A variable stores its elements by ascending index. This gives the storage position of each
    /// element, in the order of the flat value.
    pub fn element_order(&self) -> Vec<i64> {
        self.unpacked().0.into_iter().fold(vec![0], |outer, range| {
            let inner = |base: i64| {
                range.indexes().map(move |index| base * range.count() as i64 + index - range.low())
            };
            outer.into_iter().flat_map(inner).collect()
        })
    }

    /// What a variable holds before it is written.
    pub fn default_value(&self) -> Bits {
        match &self.shape {
            _ if !self.is_four_state => Bits::filled(self.width(), Word::ZERO),
            Shape::Struct { members, is_packed: false, .. } => {
                let mut value = Bits::filled(self.width(), Word::X);
                members
                    .iter()
                    .for_each(|each| value.insert(each.low.into(), &each.ty.default_value()));
                value
            }
            Shape::Array { element, range, is_packed: false } => {
                Bits::joined(std::iter::repeat_n(&element.default_value(), range.count() as usize))
            }
            _ => Bits::filled(self.width(), Word::X),
        }
    }

    /// Whether values of the two types have the same layout.
    pub fn is_laid_out_as(&self, other: &Self) -> bool {
        use Shape::{Array, Struct};
        match (&self.shape, &other.shape) {
            _ if self.bits != other.bits => false,
            (
                Array { element, is_packed: false, .. },
                Array { element: theirs, is_packed: false, .. },
            ) => element.is_laid_out_as(theirs),
            (
                Struct { members, is_packed: false, .. },
                Struct { members: theirs, is_packed: false, .. },
            ) => members.iter().zip(theirs.iter()).all(|(a, b)| a.ty.is_laid_out_as(&b.ty)),
            _ => self.is_integral() && other.is_integral() || self.is_real() && other.is_real(),
        }
    }
}

pub fn checked_width(bits: u64, at: Location) -> Result<u32> {
    if bits > u64::from(MAX_BITS) {
        return Err(at.unsupported(format!("a value of over {MAX_BITS} bits")));
    }
    Ok(bits as u32)
}

/// The type that a keyword like `int` names.
pub fn builtin(word: &str) -> Option<Type> {
    let atom =
        |bits, is_signed, is_four_state| Type::of(bits, is_signed, is_four_state, Shape::Vector);
    Some(match word {
        "logic" | "reg" => Type::LOGIC,
        "bit" => Type { is_four_state: false, ..Type::LOGIC },
        "byte" => atom(8, true, false),
        "shortint" => atom(16, true, false),
        "int" => Type::INT,
        "longint" => atom(64, true, false),
        "integer" => atom(32, true, true),
        "time" => atom(64, false, true),
        "real" | "realtime" => Type::REAL,
        _ => return None,
    })
}
