//! Checks a pipelined cluster's control: a run every cycle, each with its own arguments,
//! and each finish reported once.

use super::cluster::State;
use super::register_file::RegisterFile;
use super::runs::Inputs;
use crate::design::pipe::SLOT_TURNAROUND;
use crate::design::{Design, Kernel};
use crate::sim::protocols::kernel::{KernelPorts, StreamingPorts};
use crate::sim::{Circuit, Error, Model};

pub struct PipelinedScoreboard {
    outside: StreamingPorts,
    inputs: Inputs,
    /// With fewer runs than this under way, the shell must accept another.
    least_depth: u64,
    /// Whether an accepted run has not yet entered the pipeline.
    pub run_waits: bool,
    unreported: u64,
    finished: u64,
}

impl PipelinedScoreboard {
    pub fn new(
        design: &Design,
        kernel: &Kernel,
        latency: u32,
        outside: StreamingPorts,
        model: &Model,
    ) -> Result<Self, Error> {
        Ok(Self {
            outside,
            inputs: Inputs::new(design, kernel, model)?,
            least_depth: u64::from(latency + SLOT_TURNAROUND) + 2,
            run_waits: false,
            unreported: 0,
            finished: 0,
        })
    }

    pub fn reset(&mut self) {
        (self.run_waits, self.unreported, self.finished) = (false, 0, 0);
    }

    /// Whether a run is waiting or in the pipeline.
    pub fn is_running(&self) -> bool {
        self.unreported > self.finished
    }

    /// Call it after the cluster's scoreboard.
    pub fn sample(
        &mut self,
        ports: &KernelPorts,
        &State { enters, leaves, .. }: &State,
        file: Option<&RegisterFile>,
        circuit: &Circuit,
    ) -> Result<(), String> {
        let outside = &self.outside;
        let is_free = !self.run_waits || enters;
        if !is_free || self.unreported < self.least_depth {
            outside.ready_out.expect_level(circuit, is_free)?;
        }
        outside.done.expect_level(circuit, self.finished > 0)?;
        let accepts = outside.start.is_high(circuit)? && outside.ready_out.is_high(circuit)?;
        let reports = self.finished > 0 && outside.takes_done(circuit)?;
        self.inputs.sample(ports, enters, accepts, file, circuit)?;
        self.run_waits = accepts || !is_free;
        self.unreported = self.unreported + u64::from(accepts) - u64::from(reports);
        self.finished = self.finished + u64::from(leaves) - u64::from(reports);
        Ok(())
    }
}
