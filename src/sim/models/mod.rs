//! The partners that drive a circuit's ports.
//!
//! Each has the same three steps. `reset` forgets everything and idles its ports, `drive` sets them
//! for a cycle, and `sample` sees how that cycle went, just before the clock edge.

mod avalon_mm;
mod avalon_st;
mod axi4_lite;
mod launcher;
mod stand_in;

pub use avalon_mm::AvalonMmHost;
pub use avalon_st::{RawBeat, Sink, Source};
pub use axi4_lite::Axi4LiteHost;
pub use launcher::{Conduits, Launcher};
pub use stand_in::StandIn;

use super::interface::Command;
use super::{Circuit, Rng};

/// How often a partner is willing, unless it is told otherwise.
const USUAL_RATE: f64 = 0.75;

/// The host of a register bus. Reads keep their order and so do writes, but one kind may pass the other.
pub trait BusHost {
    fn push(&mut self, command: Command);
    /// How many commands have not been accepted and answered.
    fn backlog(&self) -> usize;
    /// Sets the chance, above 0, that a channel is willing in a cycle, if the protocol lets a host stall.
    fn set_rate(&mut self, _rate: f64) {}

    fn reset(&mut self, circuit: &mut Circuit);
    fn drive(&mut self, circuit: &mut Circuit, rng: &mut Rng);
    fn sample(&mut self, circuit: &Circuit) -> Result<(), String>;
}
