//! The rules of an Avalon-MM port with `waitrequest` and `readdatavalid`.

use crate::sim::Circuit;
use crate::sim::interface::{AvalonMm, Command};

/// Avalon sets no limit, but a host that waits this long would wait for ever.
const MAX_READ_CYCLES: u32 = 1000;

pub struct AvalonMmChecker {
    pub bus: AvalonMm,
    /// The command that the coming edge accepts.
    pub accepted: Option<Command>,
    pub reads: u64,
    pub writes: u64,
    held_off: Option<Command>,
    unanswered: u32,
    cycles_unanswered: u32,
}

impl AvalonMmChecker {
    pub fn new(bus: AvalonMm) -> Self {
        Self {
            bus,
            accepted: None,
            reads: 0,
            writes: 0,
            held_off: None,
            unanswered: 0,
            cycles_unanswered: 0,
        }
    }

    pub fn sample_in_reset(&mut self, circuit: &Circuit) -> Result<(), String> {
        (self.accepted, self.held_off, self.unanswered, self.cycles_unanswered) =
            (None, None, 0, 0);
        if !self.bus.waitrequest.is_high(circuit)? {
            return Err(format!(
                "{} is low during reset, so a command would be lost",
                self.bus.waitrequest.label
            ));
        }
        Ok(())
    }

    pub fn sample(&mut self, circuit: &Circuit) -> Result<(), String> {
        let bus = &self.bus;
        let command = bus.command(circuit)?;
        if self.held_off.is_some_and(|held| command != Some(held)) {
            return Err(format!(
                "the host changed or withdrew its command while {} was high",
                bus.waitrequest.label
            ));
        }
        // This cycle's own read is counted afterwards, since data may not come that early.
        if bus.response(circuit)?.is_some() {
            let left = self.unanswered.checked_sub(1);
            self.unanswered = left.ok_or_else(|| {
                format!("{} is high, but no earlier read awaits data", bus.readdatavalid.label)
            })?;
            self.cycles_unanswered = 0;
        } else if self.unanswered > 0 {
            self.cycles_unanswered += 1;
            if self.cycles_unanswered > MAX_READ_CYCLES {
                return Err(format!(
                    "{} has not answered a read for {MAX_READ_CYCLES} cycles",
                    bus.readdatavalid.label
                ));
            }
        }
        (self.held_off, self.accepted) =
            if bus.waitrequest.is_high(circuit)? { (command, None) } else { (None, command) };
        match self.accepted.map(|command| command.writedata) {
            Some(Some(_)) => self.writes += 1,
            Some(None) => {
                self.reads += 1;
                self.unanswered += 1;
            }
            None => {}
        }
        Ok(())
    }
}
