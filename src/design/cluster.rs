//! A kernel that is only a fixed-latency pipeline, and the size of what the shell puts around it.

use super::expr::Signal;
use super::pipe::{SLOT_TURNAROUND, fifo_address_bits};

#[derive(Clone, Debug)]
pub struct Cluster {
    pub latency: u32,
    pub stall_enable: bool,
    pub items: Items,
    /// The shell's wires that stand for `start` and `done`, which a cluster's module lacks.
    pub run_wires: Option<[Signal; 2]>,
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
