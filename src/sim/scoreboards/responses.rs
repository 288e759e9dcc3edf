//! Checks the timing of the shell's bus, and the data that each read returns.

use std::collections::VecDeque;

use crate::design::bus::Bus;
use crate::sim::Circuit;
use crate::sim::protocols::avalon_mm::AvalonMm;
use crate::sim::protocols::bus::BusPort;
use crate::sim::protocols::transaction::Traffic;

/// This repeats the design's `READ_LATENCY` on purpose, so that a change to that fails the
/// self-test.
const DOCUMENTED_READ_LATENCY: u64 = 2;

pub struct ResponseScoreboard {
    reads: VecDeque<Read>,
    /// On Avalon-MM the shell also promises a command every cycle, and a fixed read latency.
    avalon_mm: Option<AvalonMm>,
    /// For how long the bus waits after reset, while a RAM is cleared.
    clearing_cycles: u64,
    /// The cycles since reset.
    cycle: u64,
}

/// A read that is waiting for its data.
struct Read {
    address: u64,
    cycle: u64,
    expected: u64,
}

impl ResponseScoreboard {
    pub fn new(bus: Bus, port: &BusPort, clearing_cycles: u64) -> Self {
        let avalon_mm = match bus {
            Bus::AvalonMm => port.as_avalon_mm().cloned(),
            // The shell promises no timing here.
            Bus::Axi4Lite => None,
        };
        Self { reads: VecDeque::new(), avalon_mm, clearing_cycles, cycle: 0 }
    }

    pub fn reset(&mut self) {
        self.reads.clear();
        self.cycle = 0;
    }

    pub fn sample_in_reset(&self, circuit: &Circuit) -> Result<(), String> {
        match &self.avalon_mm {
            Some(AvalonMm { waitrequest, .. }) if !waitrequest.is_high(circuit)? => Err(format!(
                "{} is low during reset, so a command would be lost",
                waitrequest.label()
            )),
            _ => Ok(()),
        }
    }

    /// The bus must stall during a board's software reset, and while a RAM is cleared.
    pub fn sample(
        &mut self,
        traffic: &Traffic,
        is_resetting: bool,
        circuit: &Circuit,
    ) -> Result<(), String> {
        self.cycle += 1;
        let is_paused = is_resetting || self.cycle <= self.clearing_cycles;
        if is_paused && traffic.read.or(traffic.write).is_some() {
            let pause =
                if is_resetting { "during a software reset" } else { "as it clears its RAM" };
            return Err(format!("the bus takes a command {pause}, so it would be lost"));
        }
        self.check_timing(traffic, is_paused, circuit)?;
        self.check_response(traffic)
    }

    /// For a read that was accepted in the cycle before the one just sampled. The address is for
    /// messages.
    pub fn expect(&mut self, address: u64, expected: u64) {
        self.reads.push_back(Read { address, cycle: self.cycle - 1, expected });
    }

    fn check_response(&mut self, traffic: &Traffic) -> Result<(), String> {
        if traffic.has_error {
            return Err(
                "the bus gives an error response, but the correct response to every access is OKAY"
                    .into(),
            );
        }
        let Some(data) = traffic.readdata else { return Ok(()) };
        match self.reads.pop_front() {
            None => Err("the bus returns read data before the registers have been read".into()),
            Some(Read { address, expected, .. }) if data != expected => Err(format!(
                "a read of the word at {address:#x} gives {data:#x}, but should give {expected:#x}"
            )),
            Some(_) => Ok(()),
        }
    }

    fn check_timing(
        &self,
        traffic: &Traffic,
        may_stall: bool,
        circuit: &Circuit,
    ) -> Result<(), String> {
        let Some(bus) = &self.avalon_mm else { return Ok(()) };
        if bus.waitrequest.is_high(circuit)? && !may_stall {
            return Err(format!(
                "{} is high, but the shell takes a command every cycle",
                bus.waitrequest.label()
            ));
        }
        let is_due = self
            .reads
            .front()
            .is_some_and(|read| self.cycle == read.cycle + DOCUMENTED_READ_LATENCY);
        if traffic.readdata.is_some() != is_due {
            let label = bus.readdatavalid.label();
            return Err(format!(
                "{label} does not follow each read by {DOCUMENTED_READ_LATENCY} cycles"
            ));
        }
        Ok(())
    }
}
