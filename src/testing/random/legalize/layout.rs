//! Gives register blocks an explicit `base` where one fits.
//!
//! Each block's size is overestimated. Sizes are powers of two, so a place that suits the estimate
//! suits the block, and no block ends later than it does here.

use super::Builder;
use crate::testing::random::draft::Base;

/// An upper bound on the bytes before the arguments, in any version.
const FIXED_BYTES: u64 = 0x80;
const MIN_BLOCK_BYTES: u64 = 0x100;
const WINDOW_BYTES: u64 = 0x1000;
/// Left at the top of the addresses, for later blocks and a board's ROM.
const HEADROOM: u64 = 1 << 20;

fn block_bytes(register_bytes: u64) -> u64 {
    (FIXED_BYTES + register_bytes).next_power_of_two().max(MIN_BLOCK_BYTES)
}

impl Builder<'_> {
    /// Writes each `base`, and returns whether a board could reach the blocks.
    pub(super) fn place_blocks(&mut self) -> bool {
        // Intel's runtime reaches a csr pipe only in the first window.
        let (reach, pin_limit) = match (&self.draft.board, self.has_csr_pipe) {
            (Some(_), true) => (WINDOW_BYTES, WINDOW_BYTES / 2),
            (Some(_), false) => (1 << 30, (1 << 30) - HEADROOM),
            (None, _) => (1 << 32, (1 << 32) - HEADROOM),
        };
        let (mut end, mut gap, mut largest) = (0u64, 0..0u64, 0);
        let kernels = self.families.iter_mut().flat_map(|family| &mut family.kernels);
        for kernel in kernels.filter(|kernel| kernel.has_block) {
            let bytes = block_bytes(kernel.register_bytes);
            let next_free = end.next_multiple_of(bytes);
            let pin = match kernel.draft.base {
                Some(Base::InGap) => {
                    Some(gap.start.next_multiple_of(bytes)).filter(|base| base + bytes <= gap.end)
                }
                Some(Base::After(blocks)) => Some(next_free + blocks * bytes),
                Some(Base::Below(power)) => {
                    pin_limit.min(1 << power).checked_sub(bytes).filter(|&base| base >= end)
                }
                None => None,
            };
            let pin = pin.filter(|base| base + bytes <= pin_limit);
            kernel.map = kernel.map.clone().maybe("base", pin.map(|base| format!("{base:#x}")));
            match pin {
                Some(base) if base < end => gap.start = base + bytes,
                Some(base) => (gap, end) = (end..base, base + bytes),
                None => end = next_free + bytes,
            }
            largest = largest.max(bytes);
        }
        let shared = block_bytes(self.shared_bytes);
        largest <= WINDOW_BYTES && end.next_multiple_of(shared) + shared <= reach
    }
}
