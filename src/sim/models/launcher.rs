//! The user's logic in front of streaming control and of conduit arguments.

use std::iter;

use rand::RngExt;

use super::USUAL_RATE;
use crate::design::Kernel;
use crate::host::Runs;
use crate::sim::interface::StreamingPorts;
use crate::sim::{Circuit, Error, Model, Port, Rng};

pub struct Launcher {
    ports: StreamingPorts,
    /// While a start waits, `start` is high.
    pub runs: Runs,
    /// The chance of raising `start` unasked in a cycle. Such an offer is withdrawn as freely.
    pub start_rate: f64,
    /// The chance of raising `ready_in` in a cycle.
    pub ready_rate: f64,
}

impl Launcher {
    pub fn new(ports: StreamingPorts) -> Self {
        Self { ports, runs: Runs::default(), start_rate: 0.0, ready_rate: USUAL_RATE }
    }

    pub fn reset(&mut self, circuit: &mut Circuit) {
        self.runs = Runs::default();
        circuit.set(self.ports.start.port, 0);
    }

    pub fn drive(&self, circuit: &mut Circuit, rng: &mut Rng) {
        let starts = self.runs.is_waiting || rng.random_bool(self.start_rate);
        circuit.set(self.ports.start.port, starts.into());
        if let Some(ready) = &self.ports.ready_in {
            circuit.set(ready.port, rng.random_bool(self.ready_rate).into());
        }
    }

    pub fn sample(&mut self, circuit: &Circuit) -> Result<(), String> {
        if self.ports.done.is_high(circuit)? && self.ports.takes_done(circuit)? {
            self.runs.is_running = false;
            self.runs.finished += 1;
        }
        if self.ports.start.is_high(circuit)? && self.ports.ready_out.is_high(circuit)? {
            (self.runs.is_waiting, self.runs.is_running) = (false, true);
        }
        Ok(())
    }
}

/// One kernel's conduit arguments. Each holds whatever it was last set to.
pub struct Conduits {
    pub ports: Vec<(String, Port)>,
    /// Gives each a new value in every cycle instead, which shows the cycle of its capture.
    pub is_noisy: bool,
}

impl Conduits {
    pub fn new(kernel: &Kernel, model: &Model) -> Result<Self, Error> {
        let ports = kernel
            .conduits()
            .map(|arg| Ok((arg.name.clone(), model.port(&kernel.conduit_port(arg))?)));
        Ok(Self { ports: ports.collect::<Result<_, Error>>()?, is_noisy: false })
    }

    pub fn reset(&self, circuit: &mut Circuit) {
        self.ports.iter().for_each(|&(_, port)| circuit.set(port, 0));
    }

    pub fn drive(&self, circuit: &mut Circuit, rng: &mut Rng) {
        for &(_, port) in self.ports.iter().filter(|_| self.is_noisy) {
            circuit.set_words(port, iter::repeat_with(|| rng.random()));
        }
    }
}
