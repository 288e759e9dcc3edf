//! The unit that an instruction reads.

use super::program::{Instruction, Operation, Slot};
use crate::verilog::logic::ones;

/// Up to 64 bits of a slot.
#[derive(Clone, Copy, PartialEq)]
pub struct SlotField {
    pub slot: Slot,
    pub from: u32,
    pub width: u32,
    /// Whether the slot's other bits are all 0.
    pub is_whole: bool,
}

impl SlotField {
    pub fn whole(slot: Slot, width: u32) -> Self {
        Self { slot, from: 0, width, is_whole: true }
    }

    /// An instruction that reads this field as its `a` operand.
    pub fn operand_of(self, operation: Operation) -> Instruction {
        Instruction {
            a: self.slot,
            from: self.from as u8,
            mask: ones(self.width),
            ..Instruction::new(operation)
        }
    }
}
