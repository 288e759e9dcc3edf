//! The rules of an Avalon-MM port with `readdatavalid`, bursts included.

use super::port::{AvalonMm, Burst};
use crate::sim::Circuit;
use crate::sim::protocols::transaction::{Command, ProtocolChecker, Traffic};

pub struct AvalonMmChecker {
    bus: AvalonMm,
    /// The signals of the command on offer, and of the command that was stalled in the last cycle.
    offered: Vec<u64>,
    stalled: Vec<u64>,
    open_write: Option<Burst>,
    unanswered: u64,
    cycles_unanswered: u64,
}

impl AvalonMmChecker {
    pub fn new(bus: AvalonMm) -> Self {
        Self {
            bus,
            offered: Vec::new(),
            stalled: Vec::new(),
            open_write: None,
            unanswered: 0,
            cycles_unanswered: 0,
        }
    }

    /// Returns the command, if the agent takes it.
    fn accepted(&mut self, circuit: &Circuit) -> Result<Option<Burst>, String> {
        let bus = &self.bus;
        let offer = bus.offer(self.open_write, circuit)?;
        self.offered.clear();
        if let Some(burst @ Burst { is_write, address, words }) = offer {
            bus.check_length(burst)?;
            self.offered.extend([is_write.into(), address, words]);
            self.offered.extend(bus.byteenable.words(circuit)?.unwrap_or_default());
            if is_write {
                self.offered.extend(bus.written(circuit)?);
            }
        }
        if !self.stalled.is_empty() && self.stalled != self.offered {
            let label = bus.waitrequest.label();
            return Err(format!("the host changed or withdrew its command while {label} was high"));
        }
        self.stalled.clear();
        if bus.waitrequest.is_high(circuit)? {
            self.stalled.extend(&self.offered);
            return Ok(None);
        }
        Ok(offer)
    }

    fn response(&mut self, timeout: u64, circuit: &Circuit) -> Result<Option<u64>, String> {
        let (readdata, label) = (self.bus.response(circuit)?, self.bus.readdatavalid.label());
        if readdata.is_some() {
            let unrequested =
                || format!("{label} is high, but no earlier read is waiting for data");
            self.unanswered = self.unanswered.checked_sub(1).ok_or_else(unrequested)?;
            self.cycles_unanswered = 0;
        } else if self.unanswered > 0 {
            self.cycles_unanswered += 1;
            if self.cycles_unanswered > timeout {
                return Err(format!("{label} has not answered a read for {timeout} cycles"));
            }
        }
        Ok(readdata)
    }
}

impl ProtocolChecker for AvalonMmChecker {
    fn reset(&mut self) {
        self.stalled.clear();
        (self.open_write, self.unanswered, self.cycles_unanswered) = (None, 0, 0);
    }

    fn sample_in_reset(&mut self, _: &Circuit) -> Result<(), String> {
        Ok(())
    }

    fn sample(&mut self, timeout: u64, circuit: &Circuit) -> Result<Traffic, String> {
        let accepted = self.accepted(circuit)?;
        // This cycle's own read is counted afterwards, since data may not come that early.
        let mut traffic =
            Traffic { readdata: self.response(timeout, circuit)?, ..Traffic::default() };
        let Some(burst) = accepted else { return Ok(traffic) };
        let byteenable = self.bus.byteenable.value(circuit)?;
        let command = Command { word: burst.address, byteenable, writedata: None };
        if burst.is_write {
            self.open_write = burst.rest(self.bus.word_bytes());
            traffic.write =
                Some(Command { writedata: self.bus.written(circuit)?.next(), ..command });
        } else {
            self.unanswered += burst.words;
            traffic.read = Some(command);
        }
        Ok(traffic)
    }
}
