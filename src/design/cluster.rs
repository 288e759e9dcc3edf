//! A kernel that is only a fixed-latency pipeline, and the size of what the shell puts around it.

use super::pipe::{SLOT_TURNAROUND, fifo_address_bits};
use crate::text::Span;

#[derive(Clone, Debug)]
pub struct Cluster {
    /// With 0, an item's results enter the exit FIFO in the cycle in which the item enters.
    pub latency: u32,
    pub stall_enable: bool,
    pub items: Items,
    /// Where the spec gives its latency.
    pub origin: Span,
}

/// The items of a run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Items {
    /// Under autorun there are no runs.
    Endless,
    /// One, and runs overlap.
    Pipelined,
    Fixed(u64),
    /// An index into the kernel's `args`.
    Argument(usize),
}

impl Cluster {
    /// The cycles for which the shell tracks an item in the kernel.
    pub fn stages(&self) -> u32 {
        self.latency.max(1)
    }

    /// The width of the exit FIFO's address. That FIFO has a slot for every item in flight, and so sustains one a cycle.
    pub fn exit_address_bits(&self) -> u32 {
        fifo_address_bits(self.latency + SLOT_TURNAROUND)
    }

    /// The width of a count of pipelined runs. At full rate a run spends a cycle waiting to enter and one
    /// raising `done`, besides its time in the pipeline and the exit FIFO.
    pub fn run_count_bits(&self) -> u32 {
        (self.latency + SLOT_TURNAROUND + 2).ilog2() + 1
    }
}
