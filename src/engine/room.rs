//! Asks the system for memory before a simulator does, since that would abort if it were refused.

use std::hint::black_box;

use crate::engine::Error;

/// For all else that a simulation holds, and for the heaps that the allocator reserves whole.
const MOST_SPARE_BYTES: u64 = 128 << 20;

/// `need` starts the message, and `advice` ends it.
pub fn require(bytes: u64, need: &str, advice: &str) -> Result<(), Error> {
    let wanted = usize::try_from(bytes + bytes.min(MOST_SPARE_BYTES)).unwrap_or(usize::MAX);
    // No page is touched, and all are given back at once.
    let mut trial = Vec::<u8>::new();
    let reserved = trial.try_reserve_exact(wanted);
    black_box(trial);
    reserved.map_err(|_| {
        let size = bytes.div_ceil(1 << 20);
        Error::TooLarge(format!(
            "{need} {size} MiB, more memory than this process can get; {advice}"
        ))
    })
}
