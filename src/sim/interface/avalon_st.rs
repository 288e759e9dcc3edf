//! An Avalon-ST port.

use super::Wire;
use crate::sim::{Circuit, Error};

#[derive(Clone)]
pub struct AvalonSt {
    pub data: Wire,
    pub valid: Wire,
    pub ready: Wire,
    /// Start and end of packet.
    pub framing: Option<[Wire; 2]>,
    pub ready_latency: u32,
}

impl AvalonSt {
    /// `wire` binds the port of a role.
    pub fn bind(
        wire: impl Fn(&str) -> Result<Wire, Error>,
        packets: bool,
        ready_latency: u32,
    ) -> Result<Self, Error> {
        Ok(Self {
            data: wire("data")?,
            valid: wire("valid")?,
            ready: wire("ready")?,
            framing: if packets {
                Some([wire("startofpacket")?, wire("endofpacket")?])
            } else {
                None
            },
            ready_latency,
        })
    }

    /// Start and end of packet, or both low if the stream has no packets.
    pub fn framing(&self, circuit: &Circuit) -> Result<[bool; 2], String> {
        match &self.framing {
            Some([start, end]) => Ok([start.is_high(circuit)?, end.is_high(circuit)?]),
            None => Ok([false; 2]),
        }
    }
}

/// Tells the ready cycles of a stream: those in which `ready` was high `latency` cycles earlier.
#[derive(Clone, Copy)]
pub struct ReadyCycles {
    latency: u32,
    /// Bit n is `ready` as it was n cycles before the latest.
    history: u128,
}

impl ReadyCycles {
    pub fn new(latency: u32) -> Self {
        Self { latency, history: 0 }
    }

    /// Whether a source may raise `valid` in the cycle that comes next.
    pub fn next_permits_valid(self) -> bool {
        self.latency == 0 || self.history >> (self.latency - 1) & 1 == 1
    }

    /// Takes in one cycle, and returns whether it is a ready cycle.
    pub fn advance(&mut self, ready: bool) -> bool {
        self.history = self.history << 1 | u128::from(ready);
        self.history >> self.latency & 1 == 1
    }
}
