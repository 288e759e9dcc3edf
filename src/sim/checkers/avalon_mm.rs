//! The rules of an Avalon-MM port with `waitrequest` and `readdatavalid`.

use super::{BusChecker, MAX_WAIT_CYCLES};
use crate::sim::Circuit;
use crate::sim::interface::{AvalonMm, Command, Traffic};

pub struct AvalonMmChecker {
    bus: AvalonMm,
    held_off: Option<Command>,
    unanswered: u32,
    cycles_unanswered: u32,
}

impl AvalonMmChecker {
    pub fn new(bus: AvalonMm) -> Self {
        Self { bus, held_off: None, unanswered: 0, cycles_unanswered: 0 }
    }
}

impl BusChecker for AvalonMmChecker {
    fn reset(&mut self) {
        *self = Self::new(self.bus.clone());
    }

    fn sample_in_reset(&mut self, circuit: &Circuit) -> Result<(), String> {
        if !self.bus.waitrequest.is_high(circuit)? {
            return Err(format!(
                "{} is low during reset, so a command would be lost",
                self.bus.waitrequest.label
            ));
        }
        Ok(())
    }

    fn sample(&mut self, circuit: &Circuit) -> Result<Traffic, String> {
        let bus = &self.bus;
        let command = bus.command(circuit)?;
        if self.held_off.is_some_and(|held| command != Some(held)) {
            return Err(format!(
                "the host changed or withdrew its command while {} was high",
                bus.waitrequest.label
            ));
        }
        // This cycle's own read is counted afterwards, since data may not come that early.
        let readdata = bus.response(circuit)?;
        if readdata.is_some() {
            let left = self.unanswered.checked_sub(1);
            self.unanswered = left.ok_or_else(|| {
                format!("{} is high, but no earlier read awaits data", bus.readdatavalid.label)
            })?;
            self.cycles_unanswered = 0;
        } else if self.unanswered > 0 {
            self.cycles_unanswered += 1;
            if self.cycles_unanswered > MAX_WAIT_CYCLES {
                return Err(format!(
                    "{} has not answered a read for {MAX_WAIT_CYCLES} cycles",
                    bus.readdatavalid.label
                ));
            }
        }
        let is_held_off = bus.waitrequest.is_high(circuit)?;
        self.held_off = command.filter(|_| is_held_off);
        let accepted = command.filter(|_| !is_held_off);
        let read = accepted.filter(|command| command.writedata.is_none());
        self.unanswered += u32::from(read.is_some());
        Ok(Traffic { read, write: accepted.filter(|_| read.is_none()), readdata, has_error: false })
    }
}
