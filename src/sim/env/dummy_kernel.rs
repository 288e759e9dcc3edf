//! A kernel that computes nothing: each run lasts a random time, and its globals take random
//! values. As a cluster it gives random results.

use crate::design::{Design, Kernel};
use crate::sim::protocols::kernel::{KernelPorts, RunPorts};
use crate::sim::protocols::stream::RandomBeats;
use crate::sim::scoreboards::ClusterScoreboard;
use crate::sim::{Circuit, Error, Model, Port, Random};

pub struct DummyKernel {
    run: Option<RunPorts>,
    /// The strobe and data of each global that it writes.
    globals: Vec<[Port; 2]>,
    /// The chance that a run ends in a cycle, including the cycle of its start.
    pub finish_rate: f64,
    /// The chance of writing a global in a cycle.
    pub write_rate: f64,
    is_running: bool,
    /// Whether a packet is open, for each output of a cluster.
    in_packet: Vec<bool>,
    is_stalled: bool,
}

impl DummyKernel {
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
            globals.push([strobe?, data?]);
        }
        Ok(Self {
            run: ports.run.clone().filter(|_| kernel.cluster.is_none()),
            globals,
            finish_rate: 0.1,
            write_rate: 0.0,
            is_running: false,
            in_packet: vec![false; kernel.pipes.len()],
            is_stalled: false,
        })
    }

    pub fn reset(&mut self, circuit: &mut Circuit) {
        (self.is_running, self.is_stalled) = (false, false);
        self.in_packet.fill(false);
        self.run.iter().for_each(|run| circuit.set(run.done.port, 0));
    }

    /// Whether it may still end a run or write a global.
    pub fn is_busy(&self) -> bool {
        (self.is_running && self.finish_rate > 0.0)
            || (!self.globals.is_empty() && self.write_rate > 0.0)
    }

    /// `start` comes from a register, so it already shows this cycle's value.
    pub fn drive(
        &mut self,
        cluster: Option<&ClusterScoreboard>,
        circuit: &mut Circuit,
        random: &mut Random,
    ) {
        if let Some(run) = &self.run {
            self.is_running |= circuit.get(run.start.port) == Some(1);
            let done = self.is_running && random.chance(self.finish_rate);
            self.is_running &= !done;
            circuit.set(run.done.port, done.into());
        }
        for &[strobe, data] in &self.globals {
            circuit.set(strobe, random.chance(self.write_rate).into());
            circuit.set_words(data, random.noise());
        }
        let Some(cluster) = cluster.filter(|_| !self.is_stalled) else { return };
        for (port, &in_packet) in cluster.output_ports().zip(&self.in_packet) {
            match cluster.has_result() {
                true => RandomBeats::default().drive(port, !in_packet, circuit, random),
                false => port.set_noise(circuit, random),
            }
        }
    }

    /// Call it before the cluster's scoreboard samples this cycle.
    pub fn sample(&mut self, cluster: &ClusterScoreboard, circuit: &Circuit) -> Result<(), String> {
        self.is_stalled = !cluster.enable.is_high(circuit)?;
        if cluster.has_result() && !self.is_stalled {
            for (port, in_packet) in cluster.output_ports().zip(&mut self.in_packet) {
                *in_packet = !port.end.is_high(circuit)?;
            }
        }
        Ok(())
    }
}
