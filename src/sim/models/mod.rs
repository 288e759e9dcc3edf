//! The partners that drive a circuit's ports.
//!
//! Each has the same three steps. `reset` forgets everything and idles its ports, `drive` sets them
//! for a cycle, and `sample` sees how that cycle went, just before the clock edge.

mod avalon_mm;
mod avalon_st;
mod stand_in;

pub use avalon_mm::Host;
pub use avalon_st::{RawBeat, Sink, Source};
pub use stand_in::StandIn;
