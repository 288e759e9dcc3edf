//! The embedded engine's limit on memory.

use super::bytecode::SLOT_BYTES;
use crate::engine::error::Error;
use crate::verilog::logic::word_count;

/// The limit on the state of one simulator.
pub const MAX_BYTES: u64 = 1 << 30;
/// What [`can_hold`] leaves for a shell's registers and wires.
const RESERVED_BYTES: u64 = MAX_BYTES / 8;

const NEED: &str = "this design's RAMs would take the embedded engine";
const ADVICE: &str = "use Verilator, or lower `min_capacity`";

pub fn array_bytes(elements: u64, width: u32) -> u64 {
    elements * word_count(width) as u64 * SLOT_BYTES
}

/// Whether a shell with these RAMs, each given as its depth and its width, is within the limit.
pub fn can_hold(rams: impl Iterator<Item = (u64, u32)>) -> bool {
    let bytes: u64 = rams.map(|(depth, width)| array_bytes(depth, width)).sum();
    bytes <= MAX_BYTES - RESERVED_BYTES
}

pub fn require_within_limit(bytes: u64) -> Result<(), Error> {
    if bytes > MAX_BYTES {
        let limit = MAX_BYTES >> 30;
        return Err(Error::TooLarge(format!("{NEED} more than {limit} GiB; {ADVICE}")));
    }
    Ok(())
}

/// The error for an allocation that the system refused, as it may under `ulimit -v`.
pub fn allocation_failed(bytes: u64) -> Error {
    let size = bytes.div_ceil(1 << 20);
    Error::TooLarge(format!("{NEED} {size} MiB, more memory than this process can get; {ADVICE}"))
}
