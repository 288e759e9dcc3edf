//! An Avalon-MM host port of a kernel, which the shell passes through, or on a board guards.

use super::protocol::{AvalonRole, Member};
use super::regmap::Access;
use crate::text::Span;

/// A guard's count of outstanding read words is this many bits wider than `burstcount`.
pub const PENDING_READ_BITS: u32 = 10;

#[derive(Clone, Debug)]
pub struct Memory {
    pub name: String,
    pub origin: Span,
    pub description: String,
    pub data_bits: u32,
    /// The address counts bytes.
    pub address_bits: u32,
    pub access: Access,
    pub max_burst: u32,
}

impl Memory {
    /// The width of the outside `burstcount`. Avalon reads a width of n as bursts of up to 2^(n-1) words.
    pub fn burstcount_bits(&self) -> u32 {
        self.max_burst.next_power_of_two().ilog2() + 1
    }

    /// The width of an outside port, if there is one for this role.
    pub fn outside_bits(&self, role: AvalonRole) -> Option<u32> {
        let (reads, writes) = (self.access.reads(), self.access.writes());
        match role {
            AvalonRole::Address => Some(self.address_bits),
            AvalonRole::Read | AvalonRole::ReadDataValid => reads.then_some(1),
            AvalonRole::ReadData => reads.then_some(self.data_bits),
            AvalonRole::Write => writes.then_some(1),
            AvalonRole::WriteData => writes.then_some(self.data_bits),
            AvalonRole::ByteEnable => Some(self.data_bits / 8),
            AvalonRole::WaitRequest => Some(1),
            AvalonRole::BurstCount => (self.max_burst > 1).then(|| self.burstcount_bits()),
            AvalonRole::Response | AvalonRole::WriteResponseValid => None,
        }
    }

    /// The same for the kernel's own port, whose `burstcount` is just wide enough for the longest burst.
    pub fn kernel_bits(&self, role: AvalonRole) -> Option<u32> {
        let bits = self.outside_bits(role)?;
        Some(if role == AvalonRole::BurstCount { self.max_burst.ilog2() + 1 } else { bits })
    }

    pub fn outside_members(&self) -> Vec<Member<AvalonRole>> {
        AvalonRole::members(|role| self.outside_bits(role))
    }

    pub fn kernel_members(&self) -> Vec<Member<AvalonRole>> {
        AvalonRole::members(|role| self.kernel_bits(role))
    }
}
