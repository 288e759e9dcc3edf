//! The bus through which a host reaches the registers.

use super::domain::DomainId;
pub use crate::spec::csr::Bus;

/// A bus, and the addresses that it reaches.
#[derive(Clone, Copy, Debug)]
pub struct Space {
    pub bus: Bus,
    pub word_bytes: u64,
    /// The width of an address that counts words.
    pub address_bits: u32,
}

/// The outside port that a host reaches: a board's kernel interface, or else the blocks themselves.
#[derive(Clone, Copy, Debug)]
pub struct Agent {
    pub space: Space,
    pub domain: DomainId,
    pub prefix: &'static str,
    /// What to call it in a title.
    pub purpose: &'static str,
    /// It answers an access that touches no register with SLVERR.
    pub has_errors: bool,
}

impl Space {
    /// The smallest space that reaches this many bytes.
    pub fn reaching(bytes: u64, bus: Bus, word_bytes: u64) -> Self {
        Self { bus, word_bytes, address_bits: (bytes.next_power_of_two() / word_bytes).ilog2() }
    }

    /// The same bus, with an address that reaches this many bytes.
    pub fn resized(&self, bytes: u64) -> Self {
        Self::reaching(bytes, self.bus, self.word_bytes)
    }

    pub fn data_bits(&self) -> u32 {
        self.word_bytes as u32 * 8
    }

    /// The byte enables of a whole word.
    pub fn all_lanes(&self) -> u64 {
        (1 << self.word_bytes) - 1
    }

    /// How many bytes the address reaches.
    pub fn span(&self) -> u64 {
        self.word_bytes << self.address_bits
    }

    /// The position of this byte's lowest bit in its bus word.
    pub fn bit_in_word(&self, byte: u64) -> u32 {
        (byte % self.word_bytes) as u32 * 8
    }
}
