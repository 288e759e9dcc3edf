//! The bus, the blocks behind it, and the registers in those that hold a value.

use std::ops::{Deref, Range};

use super::domain::DomainId;
use crate::csr::REGISTER_BYTES;
pub use crate::spec::csr::Bus;
use crate::spec::csr::Settings;
pub use crate::spec::global::Access;
use crate::value::{Type, Value};

/// The spec's settings, on a bus of a known size.
#[derive(Clone, Copy, Debug)]
pub struct Space {
    pub settings: Settings,
    /// The width of an address that counts words.
    pub address_bits: u32,
}

/// The blocks, behind the inner bus.
#[derive(Clone, Debug)]
pub struct Csr {
    pub space: Space,
    /// The last block, which holds the globals and the csr pipes that touch no kernel.
    pub shared_block: Option<Block>,
    /// A hash of what software relies on. It is set once the whole design is known.
    pub layout_id: u32,
}

/// The outside port that a host reaches: a board's kernel interface, or else the blocks themselves.
#[derive(Clone, Copy, Debug)]
pub struct Agent {
    pub space: Space,
    pub domain: DomainId,
    pub prefix: &'static str,
    /// What to call it in a title.
    pub purpose: &'static str,
}

impl Deref for Space {
    type Target = Settings;

    fn deref(&self) -> &Settings {
        &self.settings
    }
}

impl Deref for Csr {
    type Target = Space;

    fn deref(&self) -> &Space {
        &self.space
    }
}

impl Deref for Agent {
    type Target = Space;

    fn deref(&self) -> &Space {
        &self.space
    }
}

impl Space {
    /// The smallest that reaches this many bytes.
    pub fn reaching(bytes: u64, settings: Settings) -> Self {
        Self { settings, address_bits: (bytes.next_power_of_two() / settings.word_bytes).ilog2() }
    }

    pub fn data_bits(&self) -> u32 {
        self.word_bytes as u32 * 8
    }

    /// With no finish counter, the done bit is a count of one bit.
    pub fn count_bits(&self) -> u32 {
        if self.version.finish_counter.is_some() { self.finish_counter_bits } else { 1 }
    }

    /// The byte enables of a whole word.
    pub fn all_lanes(&self) -> u64 {
        (1 << self.word_bytes) - 1
    }

    /// How many bytes the address port reaches.
    pub fn span(&self) -> u64 {
        self.word_bytes << self.address_bits
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Block {
    pub base: u64,
    pub bytes: u64,
    /// The offset just past its last register.
    pub used_bytes: u64,
}

impl Block {
    pub fn end(self) -> u64 {
        self.base + self.bytes
    }

    pub fn holds(self, address: u64) -> bool {
        (self.base..self.end()).contains(&address)
    }
}

/// An argument, a work size, a global or a csr pipe, as the host sees it.
#[derive(Clone, Debug)]
pub struct Register {
    pub address: u64,
    pub ty: Type,
    pub access: Access,
    /// It fits the type.
    pub after_reset: Value,
    pub atomicity: Atomicity,
}

/// Whether a value that spans 32-bit words is kept whole, and against what.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Atomicity {
    /// Each word stands alone.
    Off,
    /// Only the host's writes change it, so its reads need no help.
    HostOnly,
    /// A kernel, a pipe or a software reset can change it between two accesses.
    Volatile,
}

impl Atomicity {
    pub fn new(is_atomic: bool, is_volatile: bool) -> Self {
        match (is_atomic, is_volatile) {
            (false, _) => Self::Off,
            (true, false) => Self::HostOnly,
            (true, true) => Self::Volatile,
        }
    }
}

impl Register {
    /// One that resets to 0, and is not placed yet.
    pub fn new(ty: Type, access: Access) -> Self {
        Self { address: 0, ty, access, after_reset: ty.zero(), atomicity: Atomicity::Off }
    }

    pub fn end(&self) -> u64 {
        self.address + self.ty.bytes() as u64
    }

    /// The address of the 32-bit word that holds its last byte.
    pub fn highest_word(&self) -> u64 {
        (self.end() - 1) / REGISTER_BYTES as u64 * REGISTER_BYTES as u64
    }

    pub fn spans_words(&self) -> bool {
        self.highest_word() > self.address
    }

    /// How many low bits wait until the host writes the highest word. They are whole bytes.
    pub fn staged_bits(&self) -> Option<u32> {
        (self.atomicity != Atomicity::Off && self.access.writes() && self.spans_words())
            .then(|| 8 * (self.highest_word() - self.address) as u32)
    }

    /// The bits that a read of the lowest word captures. Such a value starts on an 8-byte boundary.
    pub fn captured_bits(&self) -> Option<Range<u32>> {
        (self.atomicity == Atomicity::Volatile && self.access.reads() && self.spans_words())
            .then(|| u32::BITS..self.ty.bits())
    }

    pub fn reset_bytes(&self) -> Vec<u8> {
        self.ty.encode(&self.after_reset).expect("the spec was checked")
    }
}
