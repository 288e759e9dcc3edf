//! Gives each block its size and its base address.

use std::collections::BTreeMap;

use super::block::Block;
use crate::csr::MIN_BLOCK_BYTES;
use crate::diagnostic::{Code, Errors};
use crate::spec::kernel::ADDRESS_LIMIT;
use crate::text::{Located, Span};

/// Each byte of a register is a line of Verilog, so this also limits the size of the output.
const MAX_REGISTER_BYTES: u64 = 4 << 20;

pub fn block_bytes(used_bytes: u64) -> u64 {
    used_bytes.next_power_of_two().max(MIN_BLOCK_BYTES)
}

/// The blocks placed so far.
pub struct AddressSpace<'f> {
    pub errors: &'f mut Errors,
    /// By base: the end, the owner, and the place in the spec that gave the base.
    blocks: BTreeMap<u64, (u64, String, Span)>,
    /// Just past the highest block. The next one that is not pinned goes here, never in a gap.
    pub end: u64,
    total_bytes: u64,
}

impl<'f> AddressSpace<'f> {
    pub fn new(errors: &'f mut Errors) -> Self {
        Self { errors, blocks: BTreeMap::new(), end: 0, total_bytes: 0 }
    }

    /// Gives a block that was laid out from address 0 its size and its base.
    pub fn place(
        &mut self,
        mut block: Block,
        owner: String,
        origin: Span,
        pinned: Option<&Located<u64>>,
    ) -> Block {
        block.bytes = block_bytes(block.used_bytes());
        // A base with an error is replaced by the next free one, so that it causes no second error.
        let span;
        (block.base, span) = match pinned.filter(|pin| self.admits(&owner, pin, block.bytes)) {
            Some(pin) => (pin.value, pin.span),
            None => (self.end.next_multiple_of(block.bytes), origin),
        };
        block.registers.iter_mut().for_each(|register| register.address += block.base);
        self.count(&block, span);
        self.blocks.insert(block.base, (block.end(), owner, span));
        block
    }

    /// Whether a block of this size can lie at the pinned address.
    fn admits(&mut self, owner: &str, pin: &Located<u64>, bytes: u64) -> bool {
        let base = pin.value;
        if !base.is_multiple_of(bytes) {
            let message = format!(
                "base {base:#x} is misaligned: the block of {owner} takes {bytes:#x} bytes"
            );
            let help = format!("use a multiple of {bytes:#x}, or leave `base` out");
            self.errors.add(Code::MisalignedBase, pin.span, message, help);
            return false;
        }
        let below = self.blocks.range(..base + bytes).next_back();
        let Some((other_base, (other_end, other_owner, other_span))) =
            below.filter(|(_, (end, ..))| *end > base)
        else {
            return true;
        };
        let message = format!(
            "the block of {owner}, {base:#x} to {:#x}, overlaps that of {other_owner}, {:#x} to {:#x}",
            base + bytes - 1,
            other_base,
            other_end - 1
        );
        let help = "move one of them, or leave `base` out to follow the blocks before it";
        self.errors.clash(Code::BlocksOverlap, [*other_span, pin.span], message, help);
        false
    }

    /// Reports each limit at the block that first passes it.
    fn count(&mut self, block: &Block, span: Span) {
        if self.end <= ADDRESS_LIMIT && block.end() > ADDRESS_LIMIT {
            let message = format!(
                "this block would start at {:#x}, past the 32-bit address space",
                block.base
            );
            self.errors.add(Code::RegisterLimit, span, message, "lower the `base` before it");
        }
        if self.total_bytes <= MAX_REGISTER_BYTES
            && self.total_bytes + block.bytes > MAX_REGISTER_BYTES
        {
            let message =
                format!("the registers pass the limit of {} MiB here", MAX_REGISTER_BYTES >> 20);
            self.errors.add(
                Code::RegisterLimit,
                span,
                message,
                "send large data through a pipe, or split the design",
            );
        }
        self.end = self.end.max(block.end());
        self.total_bytes += block.bytes;
    }
}
