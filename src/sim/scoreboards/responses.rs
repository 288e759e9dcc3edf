//! Checks the timing of the shell's bus, the data that each read returns, and each response.

use std::collections::VecDeque;

use super::bus_errors::BusErrors;
use crate::Design;
use crate::design::bus::{Agent, Bus};
use crate::sim::Circuit;
use crate::sim::protocols::avalon_mm::AvalonMm;
use crate::sim::protocols::bus::BusPort;
use crate::sim::protocols::transaction::{Command, OKAY, SLVERR, Traffic};

/// This repeats the design's `READ_LATENCY` on purpose, so that a change to that fails the
/// self-test.
const DOCUMENTED_READ_LATENCY: u64 = 2;

pub struct ResponseScoreboard {
    reads: VecDeque<Read>,
    /// Empty on a bus that does not answer writes.
    writes: VecDeque<Access>,
    /// `None` if every access is OKAY.
    errors: Option<BusErrors>,
    word_bytes: u64,
    /// On Avalon-MM the shell also promises a command every cycle, and a fixed read latency.
    avalon_mm: Option<AvalonMm>,
    /// For how long the bus waits after reset, while a RAM is cleared.
    clearing_cycles: u64,
    /// The cycles since reset.
    cycle: u64,
}

/// An access that is waiting for its response.
struct Access {
    address: u64,
    cycle: u64,
    response: u64,
}

struct Read {
    access: Access,
    expected: u64,
    /// The explanation, if its data may be unknown.
    unknown: Option<String>,
}

impl ResponseScoreboard {
    pub fn new(design: &Design, agent: &Agent, port: &BusPort) -> Self {
        let avalon_mm = match agent.space.bus {
            Bus::AvalonMm => port.as_avalon_mm().cloned(),
            // The shell promises no timing here.
            Bus::Axi4Lite => None,
        };
        Self {
            reads: VecDeque::new(),
            writes: VecDeque::new(),
            errors: agent.has_errors.then(|| BusErrors::new(design, agent.space)),
            word_bytes: agent.space.word_bytes,
            avalon_mm,
            clearing_cycles: design.clearing_cycles(),
            cycle: 0,
        }
    }

    pub fn reset(&mut self) {
        self.reads.clear();
        self.writes.clear();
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
        self.check_timing(is_paused, circuit)?;
        self.check_response(traffic)?;
        let answers_writes = self.avalon_mm.is_none() || self.errors.is_some();
        if let Some(write) = traffic.write.filter(|_| answers_writes) {
            self.writes.push_back(self.access(write, self.cycle));
        }
        Ok(())
    }

    /// For a read that was accepted in the cycle before the one just sampled.
    pub fn expect(&mut self, read: Command, expected: u64, unknown: Option<String>) {
        self.reads.push_back(Read { access: self.access(read, self.cycle - 1), expected, unknown });
    }

    /// Why the next read data may be unknown, if a kernel is the cause.
    pub fn take_unknown(&mut self) -> Option<String> {
        self.reads.front_mut()?.unknown.take()
    }

    fn access(&self, command: Command, cycle: u64) -> Access {
        let response = self.errors.as_ref().map_or(OKAY, |errors| errors.response(command));
        Access { address: command.word * self.word_bytes, cycle, response }
    }

    fn check_response(&mut self, traffic: &Traffic) -> Result<(), String> {
        if traffic.has_error() && self.errors.is_none() {
            return Err(
                "the bus gives an error response, but the correct response to every access is OKAY"
                    .into(),
            );
        }
        // The protocol's checker has ruled out a response with no write.
        if let Some(response) = traffic.write_response
            && let Some(write) = self.writes.pop_front()
        {
            write.check("write", response)?;
        }
        let Some((data, response)) = traffic.readdata.zip(traffic.read_response) else {
            return Ok(());
        };
        let Some(Read { access, expected, .. }) = self.reads.pop_front() else {
            return Err("the bus returns read data before the registers have been read".into());
        };
        if data != expected {
            let address = access.address;
            return Err(format!(
                "a read of the word at {address:#x} gives {data:#x}, but should give {expected:#x}"
            ));
        }
        access.check("read", response)
    }

    fn check_timing(&self, may_stall: bool, circuit: &Circuit) -> Result<(), String> {
        let Some(bus) = &self.avalon_mm else { return Ok(()) };
        if bus.waitrequest.is_high(circuit)? && !may_stall {
            return Err(format!(
                "{} is high, but the shell takes a command every cycle",
                bus.waitrequest.label()
            ));
        }
        let answers = [
            ("read", &bus.readdatavalid, self.reads.front().map(|read| &read.access)),
            ("write", &bus.writeresponsevalid, self.writes.front()),
        ];
        for (kind, valid, oldest) in answers {
            let is_due = oldest.is_some_and(|it| self.cycle == it.cycle + DOCUMENTED_READ_LATENCY);
            if valid.is_high(circuit)? != is_due {
                let label = valid.label();
                return Err(format!(
                    "{label} does not follow each {kind} by {DOCUMENTED_READ_LATENCY} cycles"
                ));
            }
        }
        Ok(())
    }
}

impl Access {
    fn check(&self, kind: &str, response: u64) -> Result<(), String> {
        if response == self.response {
            return Ok(());
        }
        let [found, right] = [response, self.response].map(|code| match code {
            OKAY => "OKAY".into(),
            SLVERR => "SLVERR".into(),
            other => format!("response {other:#04b}"),
        });
        let address = self.address;
        Err(format!("a {kind} of the word at {address:#x} gets {found}, but should get {right}"))
    }
}
