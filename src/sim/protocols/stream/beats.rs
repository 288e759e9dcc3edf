//! The parts of a beat: its data, its [`Framing`], and its sidebands.
//!
//! A sideband is any other signal that travels with a beat, such as `tkeep`. It is queued and
//! compared as plain bits, so most of the simulator does not need to know what it means.

use crate::Value;
use crate::engine::words::{count_ones, low_ones};

/// One beat that left a stream.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Beat {
    /// The data, read as the pipe's type. On a port of your own it is unsigned.
    pub value: Value,
    /// Always false without packets.
    pub start_of_packet: bool,
    /// Always false without packets.
    pub end_of_packet: bool,
    /// The unused symbols, from `empty`, or above the highest bit of `tkeep`. It is 0 except at the
    /// end of a packet.
    pub empty: u32,
    /// `tkeep`, on a port that has it. A byte whose bit is 0 is no part of the stream.
    pub keep: Option<Value>,
}

/// A beat's place in its packet, in the same form for every protocol.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Framing {
    pub starts: bool,
    pub ends: bool,
    pub empty: u32,
}

/// Whether `empty` could express this `tkeep`: the only null bytes are the top ones of a last beat,
/// which keeps at least one byte.
pub fn is_packed(keep: &[u64], bytes: u32, is_last: bool) -> bool {
    let kept = count_ones(keep);
    let is_contiguous = keep.iter().zip(low_ones(kept)).all(|(&keep, ones)| keep == ones);
    is_contiguous && if is_last { kept > 0 } else { kept == bytes }
}
