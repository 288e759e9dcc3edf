//! The checker of a memory-mapped port, whichever protocol it speaks.

use std::fmt;

use super::port::BusPort;
use crate::sim::Circuit;
use crate::sim::harness::Attachment;
use crate::sim::protocols::transaction::{ProtocolChecker, Traffic};

/// No bus sets a limit, but a host that waits this long would usually wait for ever.
const DEFAULT_TIMEOUT: u64 = 1000;

/// Checks that both sides of a bus follow its protocol.
///
/// A command or response that is stalled must not change, and a response must not be early,
/// unrequested or missing. Avalon-MM bursts must be complete, and its responses must come in the
/// order of their commands. No signal that matters may be unknown.
pub struct BusChecker {
    protocol: Box<dyn ProtocolChecker>,
    /// The traffic of the latest cycle.
    pub(in crate::sim) traffic: Traffic,
    timeout: u64,
    reads: u64,
    writes: u64,
    errors: u64,
}

impl BusChecker {
    /// A checker for this port, whether the circuit is its host or its agent.
    pub fn new(port: &BusPort) -> Self {
        Self {
            protocol: port.checker(),
            traffic: Traffic::default(),
            timeout: DEFAULT_TIMEOUT,
            reads: 0,
            writes: 0,
            errors: 0,
        }
    }

    /// Sets after how many cycles a response counts as missing: 1000 by default.
    pub fn set_timeout(&mut self, cycles: u64) {
        self.timeout = cycles;
    }

    /// Extends the timeout, for an agent that is known to stall for this long after reset.
    pub(in crate::sim) fn with_extra_timeout(self, cycles: u64) -> Self {
        Self { timeout: self.timeout + cycles, ..self }
    }

    /// How many reads the agent has accepted, across resets. A burst counts as one.
    pub fn reads(&self) -> u64 {
        self.reads
    }

    /// How many words the agent has accepted for writing, across resets.
    pub fn writes(&self) -> u64 {
        self.writes
    }

    /// How many cycles have carried a response that is not OKAY, across resets. Such a
    /// response is not a protocol violation.
    pub fn errors(&self) -> u64 {
        self.errors
    }
}

impl Attachment for BusChecker {
    fn reset(&mut self, _: &mut Circuit) {
        self.protocol.reset();
    }

    fn sample_in_reset(&mut self, circuit: &Circuit) -> Result<(), String> {
        self.protocol.sample_in_reset(circuit)
    }

    fn sample(&mut self, circuit: &Circuit) -> Result<(), String> {
        self.traffic = self.protocol.sample(self.timeout, circuit)?;
        self.reads += u64::from(self.traffic.read.is_some());
        self.writes += u64::from(self.traffic.write.is_some());
        self.errors += u64::from(self.traffic.has_error());
        Ok(())
    }
}

impl fmt::Debug for BusChecker {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("BusChecker").finish_non_exhaustive()
    }
}
