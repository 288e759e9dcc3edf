//! Watchers that drive nothing. A checker holds one port to its protocol, and a scoreboard holds
//! the shell to what it promises between ports.
//!
//! Each is sampled once a cycle, just before the clock edge. An error names the wire and the rule.

mod avalon_mm;
mod avalon_st;
mod kernel;
mod pipe_scoreboard;
mod register_scoreboard;
#[cfg(test)]
mod tests;

pub use avalon_mm::AvalonMmChecker;
pub use avalon_st::AvalonStChecker;
pub use kernel::KernelChecker;
pub use pipe_scoreboard::PipeScoreboard;
pub use register_scoreboard::RegisterScoreboard;
