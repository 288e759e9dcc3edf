//! An Avalon-MM host that issues commands back to back.

use std::collections::VecDeque;

use rand::RngExt;

use super::BusHost;
use crate::sim::interface::{AvalonMm, Command};
use crate::sim::{Circuit, Rng};

pub struct AvalonMmHost {
    bus: AvalonMm,
    commands: VecDeque<Command>,
    unanswered: usize,
}

impl AvalonMmHost {
    pub fn new(bus: AvalonMm) -> Self {
        Self { bus, commands: VecDeque::new(), unanswered: 0 }
    }
}

impl BusHost for AvalonMmHost {
    fn push(&mut self, command: Command) {
        self.commands.push_back(command);
    }

    fn backlog(&self) -> usize {
        self.commands.len() + self.unanswered
    }

    fn reset(&mut self, circuit: &mut Circuit) {
        self.commands.clear();
        self.unanswered = 0;
        circuit.set(self.bus.read.port, 0);
        circuit.set(self.bus.write.port, 0);
    }

    /// What is not part of a command carries noise, which the agent must ignore.
    fn drive(&mut self, circuit: &mut Circuit, rng: &mut Rng) {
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

    fn sample(&mut self, circuit: &Circuit) -> Result<(), String> {
        if self.bus.readdatavalid.is_high(circuit)? {
            self.unanswered = self.unanswered.saturating_sub(1);
        }
        if !self.bus.waitrequest.is_high(circuit)? {
            let is_read =
                self.commands.pop_front().is_some_and(|command| command.writedata.is_none());
            self.unanswered += usize::from(is_read);
        }
        Ok(())
    }
}
