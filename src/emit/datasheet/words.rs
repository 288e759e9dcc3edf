//! Splits a block into aligned words. Arguments are packed, so a word can hold several of them, and
//! one of them can lie in several words.

use std::collections::BTreeMap;

use num_bigint::BigUint;

use crate::design::regmap::{Block, Field, Register};

pub const WORD_BITS: u32 = 32;
pub const WORD_BYTES: u64 = WORD_BITS as u64 / 8;

#[derive(Clone)]
pub struct Word<'a> {
    pub address: u64,
    pub bits: u32,
    /// From the lowest bit, and never empty.
    pub slices: Vec<Slice<'a>>,
}

/// The part of a field that one word holds.
#[derive(Clone)]
pub struct Slice<'a> {
    pub register: &'a Register,
    pub field: &'a Field,
    /// Its place in the word.
    pub lsb: u32,
    pub bits: u32,
    /// How many of the field's bits lie in earlier words.
    pub offset: u32,
}

impl Slice<'_> {
    pub fn is_whole(&self) -> bool {
        self.bits == self.field.bits
    }

    pub fn reset(&self) -> BigUint {
        (&self.field.reset >> self.offset) % (BigUint::from(1u8) << self.bits)
    }
}

/// The words that hold a field, in address order. `word_bits` gives the word size of a register,
/// which may exceed [`WORD_BITS`] only if it has such words to itself.
pub fn words(block: &Block, word_bits: impl Fn(&Register) -> u32) -> Vec<Word<'_>> {
    let mut words = BTreeMap::new();
    for register in &block.registers {
        let size = word_bits(register);
        for field in &register.fields {
            let mut offset = 0;
            while offset < field.bits {
                let first_bit = register.address * 8 + u64::from(field.lsb + offset);
                let lsb = (first_bit % u64::from(size)) as u32;
                let address = (first_bit - u64::from(lsb)) / 8;
                let bits = (size - lsb).min(field.bits - offset);
                let word = Word { address, bits: size, slices: Vec::new() };
                let slices = &mut words.entry(address).or_insert(word).slices;
                slices.push(Slice { register, field, lsb, bits, offset });
                offset += bits;
            }
        }
    }
    words.into_values().collect()
}
