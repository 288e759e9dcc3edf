//! An Avalon-MM host that issues commands back to back.

use std::collections::VecDeque;

use super::port::AvalonMm;
use crate::sim::protocols::transaction::{Addressing, BusDriver, Command};
use crate::sim::wire::require_inputs;
use crate::sim::{Circuit, Error, Random};

pub struct AvalonMmDriver {
    bus: AvalonMm,
    commands: VecDeque<Command>,
    unanswered: usize,
}

impl AvalonMmDriver {
    pub fn new(bus: AvalonMm) -> Result<Self, Error> {
        require_inputs("host", bus.host_wires())?;
        if !bus.read.exists() || !bus.write.exists() || bus.word_bytes() > 8 {
            let reason = "a host needs `read`, `write` and at most 64 bits of data";
            return Err(Error::Misuse(reason.into()));
        }
        Ok(Self { bus, commands: VecDeque::new(), unanswered: 0 })
    }
}

impl BusDriver for AvalonMmDriver {
    fn addressing(&self) -> Addressing {
        Addressing {
            address_bits: self.bus.address.port.bits(),
            address_step: 1,
            word_bytes: self.bus.word_bytes(),
            has_byteenable: self.bus.byteenable.exists(),
        }
    }

    fn push(&mut self, command: Command) {
        self.commands.push_back(command);
    }

    fn backlog(&self) -> usize {
        self.commands.len() + self.unanswered
    }

    fn reset(&mut self, circuit: &mut Circuit) {
        self.commands.clear();
        self.unanswered = 0;
        self.bus.read.set(circuit, false);
        self.bus.write.set(circuit, false);
    }

    fn drive(&mut self, circuit: &mut Circuit, random: &mut Random) {
        let (bus, command) = (&self.bus, self.commands.front());
        let writedata = command.and_then(|command| command.writedata);
        bus.read.set(circuit, command.is_some() && writedata.is_none());
        bus.write.set(circuit, writedata.is_some());
        circuit
            .set(bus.address.port, command.map_or_else(|| random.word(), |command| command.word));
        bus.byteenable
            .set(circuit, command.map_or_else(|| random.word(), |command| command.byteenable));
        bus.writedata.set(circuit, writedata.unwrap_or_else(|| random.word()));
        bus.burstcount.set(circuit, 1u64);
    }

    fn sample(&mut self, circuit: &Circuit) -> Result<Option<u64>, String> {
        let readdata = self.bus.returned_data(circuit)?;
        let answers = [readdata.is_some(), self.bus.writeresponsevalid.is_high(circuit)?];
        self.unanswered = self.unanswered.saturating_sub(answers.map(usize::from).iter().sum());
        if !self.bus.waitrequest.is_high(circuit)?
            && let Some(command) = self.commands.pop_front()
        {
            let is_answered = command.writedata.is_none() || self.bus.writeresponsevalid.exists();
            self.unanswered += usize::from(is_answered);
        }
        Ok(readdata)
    }
}
