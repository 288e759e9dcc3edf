//! Structs and arrays. A value of either is one unsigned number: all its parts, packed.

use std::ops::Range;

use num_bigint::{BigInt, BigUint};

use super::Type;
use crate::value::{Number, Value};

#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Struct {
    pub name: String,
    pub description: String,
    /// In the order of the spec, which need not be that of their offsets. No two overlap.
    pub fields: Vec<Field>,
    /// With its padding.
    pub bits: u32,
}

#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Field {
    pub name: String,
    pub description: String,
    pub ty: Type,
    /// The position of its lowest bit.
    pub offset: u32,
}

/// Element 0 is lowest, and there is no padding between elements.
#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Array {
    pub element: Type,
    pub length: u32,
}

/// A field or an element, at any depth.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Part<'a> {
    /// Such as `.taps[2].gain`. It is empty for a value that has no parts.
    pub path: String,
    pub ty: &'a Type,
    pub offset: u32,
}

impl Part<'_> {
    pub fn bits(&self) -> Range<u32> {
        self.offset..self.offset + self.ty.bits()
    }

    /// Its path as a user writes it, such as `taps[2].gain`.
    pub fn title(&self) -> &str {
        self.path.strip_prefix('.').unwrap_or(&self.path)
    }

    /// Its value within the bytes of the whole.
    pub fn decode(&self, whole: &[u8]) -> Value {
        self.ty.decode(&(BigUint::from_bytes_le(whole) >> self.offset).to_bytes_le())
    }
}

impl Type {
    pub fn is_composite(&self) -> bool {
        matches!(self, Self::Struct(_) | Self::Array(_))
    }

    /// How many structs and arrays lie inside one another in it.
    pub fn depth(&self) -> usize {
        match self {
            Self::Struct(own) => 1 + own.fields.iter().map(|it| it.ty.depth()).max().unwrap_or(0),
            Self::Array(own) => 1 + own.element.depth(),
            _ => 0,
        }
    }

    /// Its own fields or elements.
    pub fn parts(&self) -> Vec<Part<'_>> {
        match self {
            Self::Struct(own) => Vec::from_iter(own.fields.iter().map(|field| Part {
                path: format!(".{}", field.name),
                ty: &field.ty,
                offset: field.offset,
            })),
            Self::Array(own) => Vec::from_iter((0..own.length).map(|index| Part {
                path: format!("[{index}]"),
                ty: &own.element,
                offset: index * own.element.bits(),
            })),
            _ => Vec::new(),
        }
    }

    /// How many [leaves](Self::leaves) it has.
    pub fn leaf_count(&self) -> usize {
        match self {
            Self::Struct(own) => own.fields.iter().map(|field| field.ty.leaf_count()).sum(),
            Self::Array(own) => own.length as usize * own.element.leaf_count(),
            _ => 1,
        }
    }

    /// Every part that has no parts of its own, in order.
    pub fn leaves(&self) -> Vec<Part<'_>> {
        if !self.is_composite() {
            return vec![Part { path: String::new(), ty: self, offset: 0 }];
        }
        let leaves = self.parts().into_iter().flat_map(|outer| {
            outer.ty.leaves().into_iter().map(move |leaf| Part {
                path: outer.path.clone() + &leaf.path,
                offset: outer.offset + leaf.offset,
                ..leaf
            })
        });
        leaves.collect()
    }

    /// Whether each of its bits, from the lowest up, lies in no field.
    pub fn padding(&self) -> Vec<bool> {
        let mut padding = vec![true; self.bits() as usize];
        for Range { start, end } in self.leaves().iter().map(Part::bits) {
            padding[start as usize..end as usize].fill(false);
        }
        padding
    }

    /// Joins the values of its [parts](Self::parts), each of which must fit its own type.
    pub fn pack<'v>(&self, values: impl IntoIterator<Item = &'v Value>) -> Value {
        let placed = self.parts().into_iter().zip(values).map(|(part, value)| {
            BigUint::from_bytes_le(&part.ty.encode(value).unwrap_or_default()) << part.offset
        });
        Value(Number::Integer(BigInt::from(placed.sum::<BigUint>())))
    }
}
