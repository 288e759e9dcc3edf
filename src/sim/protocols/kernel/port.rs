//! The ports that start a kernel, on the kernel itself and outside.

use crate::design::ports::RESET;
use crate::design::protocol::{RunRole, StreamingRole};
use crate::design::{Control, Kernel};
use crate::sim::wire::Wire;
use crate::sim::{Circuit, Error, Model};

#[derive(Clone)]
pub struct KernelPorts {
    pub reset: Wire,
    /// `None` unless runs come one at a time.
    pub run: Option<RunPorts>,
    /// The work sizes and arguments.
    pub inputs: Vec<Input>,
}

#[derive(Clone)]
pub struct RunPorts {
    pub start: Wire,
    pub done: Wire,
}

#[derive(Clone)]
pub struct Input {
    pub wire: Wire,
    /// Whether the shell keeps it stable during a run. Otherwise the host must.
    pub is_captured: bool,
}

/// The outside ports of streaming control.
#[derive(Clone)]
pub struct StreamingPorts {
    pub start: Wire,
    pub ready_out: Wire,
    pub done: Wire,
    pub ready_in: Option<Wire>,
}

/// A kernel's port, under the name that its author gave it.
pub fn kernel_wire(model: &Model, kernel: &Kernel, port: &str) -> Result<Wire, Error> {
    labelled(model, kernel, &kernel.shell_port(port), port)
}

pub fn labelled(model: &Model, kernel: &Kernel, signal: &str, port: &str) -> Result<Wire, Error> {
    Ok(Wire { port: model.port(signal)?, label: format!("`{port}` of kernel `{}`", kernel.name) })
}

impl KernelPorts {
    pub fn bind(model: &Model, kernel: &Kernel) -> Result<Self, Error> {
        let wire = |port: &str| kernel_wire(model, kernel, port);
        let inputs = kernel.inputs().map(|input| {
            Ok(Input { wire: wire(&input.port)?, is_captured: kernel.captures(input) })
        });
        Ok(Self {
            reset: wire(RESET)?,
            run: match kernel.run_signals() {
                Some([start, done]) => Some(RunPorts {
                    start: labelled(model, kernel, &start.name, RunRole::Start.info().suffix)?,
                    done: labelled(model, kernel, &done.name, RunRole::Done.info().suffix)?,
                }),
                None => None,
            },
            inputs: inputs.collect::<Result<_, Error>>()?,
        })
    }

    pub fn wires(&self) -> impl Iterator<Item = &Wire> {
        let run = self.run.iter().flat_map(|run| [&run.start, &run.done]);
        run.chain([&self.reset]).chain(self.inputs.iter().map(|input| &input.wire))
    }
}

impl StreamingPorts {
    /// `None` under any other control.
    pub fn bind(model: &Model, kernel: &Kernel) -> Result<Option<Self>, Error> {
        let Control::Streaming { downstream_stall } = kernel.control else { return Ok(None) };
        let wire = |role| Wire::bind(model, &kernel.streaming_port(role));
        Ok(Some(Self {
            start: wire(StreamingRole::Start)?,
            ready_out: wire(StreamingRole::ReadyOut)?,
            done: wire(StreamingRole::Done)?,
            ready_in: downstream_stall.then(|| wire(StreamingRole::ReadyIn)).transpose()?,
        }))
    }

    pub fn wires(&self) -> impl Iterator<Item = &Wire> {
        [&self.start, &self.ready_out, &self.done].into_iter().chain(&self.ready_in)
    }

    pub fn check_in_reset(&self, circuit: &Circuit) -> Result<(), String> {
        if self.ready_out.is_high(circuit)? {
            return Err(format!(
                "{} is high during reset, so a start would be lost",
                self.ready_out.label
            ));
        }
        Ok(())
    }

    /// Whether `done` would be taken in this cycle.
    pub fn takes_done(&self, circuit: &Circuit) -> Result<bool, String> {
        self.ready_in.as_ref().map_or(Ok(true), |ready| ready.is_high(circuit))
    }
}
