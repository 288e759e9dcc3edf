//! An Avalon-MM host that issues commands back to back.

use std::collections::VecDeque;

use rand::RngExt;

use crate::sim::interface::{AvalonMm, Command};
use crate::sim::{Circuit, Rng};

pub struct Host {
    bus: AvalonMm,
    pub commands: VecDeque<Command>,
    pub responses: VecDeque<u64>,
}

impl Host {
    pub fn new(bus: AvalonMm) -> Self {
        Self { bus, commands: VecDeque::new(), responses: VecDeque::new() }
    }

    pub fn reset(&mut self, circuit: &mut Circuit) {
        self.commands.clear();
        self.responses.clear();
        circuit.set(self.bus.read.port, 0);
        circuit.set(self.bus.write.port, 0);
    }

    /// What is not part of a command carries noise, which the agent must ignore.
    pub fn drive(&self, circuit: &mut Circuit, rng: &mut Rng) {
        let command = self.commands.front();
        let writedata = command.and_then(|command| command.writedata);
        circuit.set(self.bus.read.port, (command.is_some() && writedata.is_none()).into());
        circuit.set(self.bus.write.port, writedata.is_some().into());
        circuit.set(
            self.bus.address.port,
            command.map_or_else(|| rng.random(), |command| command.word),
        );
        circuit.set(
            self.bus.byteenable.port,
            command.map_or_else(|| rng.random(), |command| command.byteenable),
        );
        circuit.set(self.bus.writedata.port, writedata.unwrap_or_else(|| rng.random()));
    }

    pub fn sample(&mut self, circuit: &Circuit) -> Result<(), String> {
        if !self.bus.waitrequest.is_high(circuit)? {
            self.commands.pop_front();
        }
        self.responses.extend(self.bus.response(circuit)?);
        Ok(())
    }
}
