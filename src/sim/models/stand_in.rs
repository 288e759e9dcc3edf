//! The control side of a kernel that computes nothing: each run lasts a random time, and its globals
//! take random values. Beside a real kernel it finds no input to drive, and does nothing.

use std::iter;

use rand::RngExt;

use crate::design::{Design, Kernel};
use crate::sim::interface::{KernelPorts, RunPorts};
use crate::sim::{Circuit, Error, Model, Port, Rng};

pub struct StandIn {
    run: Option<RunPorts>,
    /// The strobe and data of each global that it writes.
    globals: Vec<[Port; 2]>,
    /// The chance that a run ends in a cycle, the cycle of its start included.
    pub finish_rate: f64,
    /// The chance of writing a global in a cycle.
    pub write_rate: f64,
    is_running: bool,
}

impl StandIn {
    pub fn new(
        design: &Design,
        kernel: &Kernel,
        model: &Model,
        ports: &KernelPorts,
    ) -> Result<Self, Error> {
        let mut globals = Vec::new();
        for used in kernel.globals.iter().filter(|used| used.is_writer) {
            let [strobe, data] = design.globals[used.global]
                .write_ports()
                .map(|port| model.port(&kernel.shell_port(&port)));
            globals.extend(Some([strobe?, data?]).filter(|[strobe, _]| strobe.is_input()));
        }
        let run = ports.run.clone().filter(|run| run.done.port.is_input());
        Ok(Self { run, globals, finish_rate: 0.1, write_rate: 0.0, is_running: false })
    }

    pub fn reset(&mut self, circuit: &mut Circuit) {
        self.is_running = false;
        self.run.iter().for_each(|run| circuit.set(run.done.port, 0));
    }

    /// `start` comes from a register, so it already shows this cycle's value.
    pub fn drive(&mut self, circuit: &mut Circuit, rng: &mut Rng) {
        if let Some(run) = &self.run {
            self.is_running |= circuit.get(run.start.port) == Some(1);
            let done = self.is_running && rng.random_bool(self.finish_rate);
            self.is_running &= !done;
            circuit.set(run.done.port, done.into());
        }
        for &[strobe, data] in &self.globals {
            circuit.set(strobe, rng.random_bool(self.write_rate).into());
            circuit.set_words(data, iter::repeat_with(|| rng.random()));
        }
    }
}
