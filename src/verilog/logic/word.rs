//! Sixty-four bits in four states.

/// An unknown bit is Z where `bits` is set, else X.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Word {
    pub bits: u64,
    pub unknown: u64,
}

/// A mask of the lowest `count` bits, for a count from 1 to 64.
#[inline(always)]
pub fn ones(count: u32) -> u64 {
    u64::MAX.wrapping_shr(count.wrapping_neg())
}

impl Word {
    pub const ZERO: Self = Self::known(0);
    pub const ONES: Self = Self::known(u64::MAX);
    pub const X: Self = Self { bits: 0, unknown: u64::MAX };
    pub const Z: Self = Self { bits: u64::MAX, unknown: u64::MAX };

    #[inline(always)]
    pub const fn known(bits: u64) -> Self {
        Self { bits, unknown: 0 }
    }

    /// A word that is 1 in `known_ones`, X in the rest of `possible_ones`, and 0 elsewhere.
    #[inline(always)]
    pub fn between(known_ones: u64, possible_ones: u64) -> Self {
        Self { bits: known_ones, unknown: possible_ones & !known_ones }
    }

    /// One bit: 1 if `is_sure`, else X if `is_possible`, else 0.
    #[inline(always)]
    pub fn single_bit(is_sure: bool, is_possible: bool) -> Self {
        Self::between(is_sure as u64, is_possible as u64)
    }

    #[inline(always)]
    pub fn known_ones(self) -> u64 {
        self.bits & !self.unknown
    }

    #[inline(always)]
    pub fn possible_ones(self) -> u64 {
        self.bits | self.unknown
    }

    #[inline(always)]
    pub fn floating(self) -> u64 {
        self.bits & self.unknown
    }

    /// A mask of the bits in which the two words have different states.
    #[inline(always)]
    pub fn differences(self, other: Self) -> u64 {
        (self.bits ^ other.bits) | (self.unknown ^ other.unknown)
    }

    /// Like `differences`, but Z matches anything, as in `casez`.
    #[inline(always)]
    pub fn differences_but_z(self, other: Self) -> u64 {
        self.differences(other) & !(self.floating() | other.floating())
    }

    #[inline(always)]
    pub fn masked(self, mask: u64) -> Self {
        Self { bits: self.bits & mask, unknown: self.unknown & mask }
    }

    /// Shifts by 0 to 63 bits, as does [`Self::shifted_down`].
    #[inline(always)]
    pub fn shifted_up(self, places: u32) -> Self {
        Self { bits: self.bits.wrapping_shl(places), unknown: self.unknown.wrapping_shl(places) }
    }

    #[inline(always)]
    pub fn shifted_down(self, places: u32) -> Self {
        Self { bits: self.bits.wrapping_shr(places), unknown: self.unknown.wrapping_shr(places) }
    }

    /// Combines two words that have no bit in common.
    #[inline(always)]
    pub fn joined(self, other: Self) -> Self {
        Self { bits: self.bits | other.bits, unknown: self.unknown | other.unknown }
    }

    /// Replaces the masked bits with those of `source`.
    #[inline(always)]
    pub fn with(self, mask: u64, source: Self) -> Self {
        self.masked(!mask).joined(source.masked(mask))
    }

    /// The lowest bit, repeated across the word.
    #[inline(always)]
    pub fn spread(self) -> Self {
        Self { bits: (self.bits & 1).wrapping_neg(), unknown: (self.unknown & 1).wrapping_neg() }
    }

    /// The level of the lowest bit: 0 for low, 1 for unknown and 2 for high. Any increase is a
    /// `posedge`.
    #[inline(always)]
    pub fn level(self) -> u64 {
        if self.unknown & 1 == 1 { 1 } else { 2 * (self.bits & 1) }
    }

    #[inline(always)]
    pub fn and(self, other: Self) -> Self {
        let possible = self.possible_ones() & other.possible_ones();
        let unknown = possible & (self.unknown | other.unknown);
        Self { bits: possible ^ unknown, unknown }
    }

    #[inline(always)]
    pub fn or(self, other: Self) -> Self {
        Self::between(self.known_ones() | other.known_ones(), self.unknown | other.unknown)
    }

    #[inline(always)]
    pub fn xor(self, other: Self) -> Self {
        let unknown = self.unknown | other.unknown;
        Self { bits: (self.bits ^ other.bits) & !unknown, unknown }
    }

    /// What `?:` gives when its condition is unknown.
    #[inline(always)]
    pub fn either(self, other: Self) -> Self {
        Self::between(
            self.known_ones() & other.known_ones(),
            self.possible_ones() | other.possible_ones(),
        )
    }

    #[inline(always)]
    pub fn equals(self, other: Self) -> Self {
        let unknown = self.unknown | other.unknown;
        let is_possible = (self.bits ^ other.bits) & !unknown == 0;
        Self::single_bit(is_possible & (unknown == 0), is_possible)
    }
}
