//! The control side of a kernel that computes nothing: each run lasts a random time.

use rand::RngExt;

use crate::sim::interface::KernelPorts;
use crate::sim::{Circuit, Port, Rng};

pub struct StandIn {
    start: Port,
    done: Port,
    /// The chance that a run ends in a cycle, the cycle of its start included.
    pub finish_rate: f64,
    is_running: bool,
}

impl StandIn {
    pub fn new(ports: &KernelPorts) -> Self {
        Self { start: ports.start.port, done: ports.done.port, finish_rate: 0.1, is_running: false }
    }

    pub fn reset(&mut self, circuit: &mut Circuit) {
        self.is_running = false;
        circuit.set(self.done, 0);
    }

    /// `start` comes from a register, so it already shows this cycle's value.
    pub fn drive(&mut self, circuit: &mut Circuit, rng: &mut Rng) {
        self.is_running |= circuit.get(self.start) == Some(1);
        let done = self.is_running && rng.random_bool(self.finish_rate);
        self.is_running &= !done;
        circuit.set(self.done, done.into());
    }
}
