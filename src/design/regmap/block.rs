//! An aligned range of addresses, and the registers in it.

use super::register::Register;
use super::source::Owner;

#[derive(Clone, Debug)]
pub struct Block {
    pub owner: Owner,
    /// A kernel can have the same name as another kind of block.
    pub name: String,
    pub base: u64,
    pub bytes: u64,
    /// The offset at which the fixed registers end, and those that the spec lists begin.
    pub fixed_bytes: u64,
    /// In address order.
    pub registers: Vec<Register>,
}

impl Block {
    /// A block of cragen's own, which has only fixed registers.
    pub(super) fn fixed(owner: Owner, base: u64, bytes: u64, registers: Vec<Register>) -> Self {
        Self { owner, name: owner.word().into(), base, bytes, fixed_bytes: bytes, registers }
    }

    pub fn end(&self) -> u64 {
        self.base + self.bytes
    }

    pub fn holds(&self, address: u64) -> bool {
        (self.base..self.end()).contains(&address)
    }

    /// The offset just past its last register, and at least `fixed_bytes`.
    pub fn used_bytes(&self) -> u64 {
        self.registers.last().map_or(0, |last| last.end() - self.base).max(self.fixed_bytes)
    }
}
