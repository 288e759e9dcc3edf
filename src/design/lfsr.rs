//! Feedback taps for the shift registers that walk a FIFO's addresses.

use std::ops::RangeInclusive;

/// The widths that have taps.
pub const WIDTHS: RangeInclusive<u32> = 2..=STAGES.len() as u32 + 1;

/// The tapped stages, counted from 1, for each width from 2 bits up.
const STAGES: [&[u32]; 23] = [
    &[2, 1],
    &[3, 2],
    &[4, 3],
    &[5, 3],
    &[6, 5],
    &[7, 6],
    &[8, 6, 5, 4],
    &[9, 5],
    &[10, 7],
    &[11, 9],
    &[12, 6, 4, 1],
    &[13, 4, 3, 1],
    &[14, 5, 3, 1],
    &[15, 14],
    &[16, 15, 13, 4],
    &[17, 14],
    &[18, 11],
    &[19, 6, 2, 1],
    &[20, 17],
    &[21, 19],
    &[22, 21],
    &[23, 18],
    &[24, 23, 22, 17],
];

/// The mask of bits whose XNOR is shifted in, so that the register visits every value but all ones.
pub fn taps(bits: u32) -> u32 {
    STAGES[bits as usize - 2].iter().map(|stage| 1 << (stage - 1)).sum()
}

/// The steps that take the register from 0 back to 0, if any do.
pub fn period(bits: u32, taps: u32) -> Option<u32> {
    let all_ones = (1u32 << bits) - 1;
    let step = |state: &u32| Some((state << 1 | !(state & taps).count_ones() & 1) & all_ones);
    let walk = std::iter::successors(step(&0), step);
    (1..=all_ones + 1).zip(walk).find_map(|(steps, state)| (state == 0).then_some(steps))
}

#[cfg(test)]
mod tests {
    use super::{period, taps};
    use crate::spec::pipe::MAX_CAPACITY;

    /// A short period would overwrite beats that the FIFO claims to hold.
    #[test]
    fn every_width_has_the_full_period() {
        for bits in 2..=MAX_CAPACITY.ilog2() {
            assert_eq!(period(bits, taps(bits)), Some((1 << bits) - 1), "{bits} bits");
        }
    }
}
