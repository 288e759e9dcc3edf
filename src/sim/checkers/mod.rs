//! Watchers that drive nothing. A checker holds one port to its protocol, and a scoreboard holds
//! the shell to what it promises between ports.
//!
//! Each is sampled once a cycle, just before the clock edge. An error names the wire and the rule.

mod avalon_mm;
mod avalon_st;
mod axi4_lite;
mod kernel;
mod pipe_scoreboard;
mod register_file;
mod register_scoreboard;
mod run_scoreboard;
#[cfg(test)]
mod tests;

pub use avalon_mm::AvalonMmChecker;
pub use avalon_st::AvalonStChecker;
pub use axi4_lite::Axi4LiteChecker;
pub use kernel::KernelChecker;
pub use pipe_scoreboard::PipeScoreboard;
pub use register_scoreboard::RegisterScoreboard;
pub use run_scoreboard::RunScoreboard;

use super::Circuit;
use super::interface::Traffic;

/// No bus sets a limit, but a host that waits this long would wait for ever.
const MAX_WAIT_CYCLES: u32 = 1000;

/// The checker of a register bus, which also tells the scoreboards what passes on it.
pub trait BusChecker {
    /// Forgets everything, just before the first cycle of reset.
    fn reset(&mut self);
    fn sample_in_reset(&mut self, circuit: &Circuit) -> Result<(), String>;
    fn sample(&mut self, circuit: &Circuit) -> Result<Traffic, String>;
}
