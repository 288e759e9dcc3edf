//! Splits a block into aligned words. Arguments are packed, so a word can hold several of them, and
//! one of them can lie in several words.

use std::collections::BTreeMap;
use std::rc::Rc;

use num_bigint::BigUint;

use crate::design::regmap::{Block, Field, Register};
use crate::value::Type;

pub const WORD_BITS: u32 = 32;
pub const WORD_BYTES: u64 = WORD_BITS as u64 / 8;

#[derive(Clone)]
pub struct Word<'a> {
    pub address: u64,
    pub bits: u32,
    /// From the lowest bit, and never empty.
    pub slices: Vec<Slice<'a>>,
}

/// Bits with a name: a field of a register or, if that holds a struct or an array, one of its leaves
/// or a gap between them.
pub struct Piece<'a> {
    /// Such as `.taps[2]`. It is empty for a whole field, and for padding.
    pub path: String,
    pub is_padding: bool,
    pub ty: Option<&'a Type>,
    /// Its place in the field.
    pub lsb: u32,
    pub bits: u32,
}

/// The part of a piece that one word holds.
#[derive(Clone)]
pub struct Slice<'a> {
    pub register: &'a Register,
    pub field: &'a Field,
    pub piece: Rc<Piece<'a>>,
    /// Its place in the word.
    pub lsb: u32,
    pub bits: u32,
    /// How many of the piece's bits lie in earlier words.
    pub offset: u32,
}

impl Slice<'_> {
    pub fn is_whole(&self) -> bool {
        self.bits == self.piece.bits
    }

    /// How many of the field's bits lie below it.
    pub fn offset_in_field(&self) -> u32 {
        self.piece.lsb + self.offset
    }

    pub fn reset(&self) -> BigUint {
        (&self.field.reset >> self.offset_in_field()) % (BigUint::from(1u8) << self.bits)
    }
}

/// The words that hold a field, in address order. `word_bits` gives the word size of a register,
/// which may exceed [`WORD_BITS`] only if it has such words to itself. A value with more than
/// `most_leaves` is not taken apart.
pub fn words(
    block: &Block,
    word_bits: impl Fn(&Register) -> u32,
    most_leaves: usize,
) -> Vec<Word<'_>> {
    let mut words = BTreeMap::new();
    for register in &block.registers {
        let size = word_bits(register);
        for field in &register.fields {
            for piece in pieces(register, field, most_leaves).into_iter().map(Rc::new) {
                let mut offset = 0;
                while offset < piece.bits {
                    let first_bit =
                        register.address * 8 + u64::from(field.lsb + piece.lsb + offset);
                    let lsb = (first_bit % u64::from(size)) as u32;
                    let address = (first_bit - u64::from(lsb)) / 8;
                    let (bits, piece) = ((size - lsb).min(piece.bits - offset), Rc::clone(&piece));
                    let word = Word { address, bits: size, slices: Vec::new() };
                    let slices = &mut words.entry(address).or_insert(word).slices;
                    slices.push(Slice { register, field, piece, lsb, bits, offset });
                    offset += bits;
                }
            }
        }
    }
    words.into_values().collect()
}

/// From the lowest bit.
fn pieces<'a>(register: &'a Register, field: &Field, most_leaves: usize) -> Vec<Piece<'a>> {
    let piece = |path, ty, lsb, bits| Piece { path, is_padding: false, ty, lsb, bits };
    let ty = register.ty.as_ref();
    let Some(mut leaves) = ty.filter(|ty| ty.leaf_count() <= most_leaves).map(Type::leaves) else {
        return vec![piece(String::new(), ty, 0, field.bits)];
    };
    leaves.sort_by_key(|leaf| leaf.offset);
    let padding = |start: u32, end: u32| {
        let gap = || Piece { is_padding: true, ..piece(String::new(), None, start, end - start) };
        (start < end).then(gap)
    };
    let (mut pieces, mut next) = (Vec::new(), 0);
    for leaf in leaves {
        pieces.extend(padding(next, leaf.offset));
        next = leaf.bits().end;
        pieces.push(piece(leaf.path, Some(leaf.ty), leaf.offset, leaf.ty.bits()));
    }
    pieces.extend(padding(next, field.bits));
    pieces
}
