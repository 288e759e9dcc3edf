//! The models and checkers that a bench attaches to each part of a design.
//!
//! A model goes wherever the circuit leaves an input to drive. So the same rigs serve `<name>`, where
//! they watch the kernels, and `<name>_shell`, where they stand in for them.

use super::checkers::{
    AvalonMmChecker, AvalonStChecker, Axi4LiteChecker, BusChecker, KernelChecker, PipeScoreboard,
    RegisterScoreboard, RunScoreboard,
};
use super::interface::{
    AvalonMm, AvalonSt, Axi4Lite, KernelPorts, StreamingPorts, Traffic, Wire, kernel_wire,
};
use super::models::{
    AvalonMmHost, Axi4LiteHost, BusHost, Conduits, Launcher, Sink, Source, StandIn,
};
use super::{Circuit, Error, Model, Rng};
use crate::design::pipe::{End, Pipe};
use crate::design::registers::Bus;
use crate::design::{Csr, Design, Kernel};

pub struct Rigs {
    pub bus: Option<BusRig>,
    pub kernels: Vec<KernelRig>,
    pub pipes: Vec<PipeRig>,
}

pub struct BusRig {
    pub csr: Csr,
    pub host: Box<dyn BusHost>,
    checker: Box<dyn BusChecker>,
    pub scoreboard: RegisterScoreboard,
    /// Of the latest cycle.
    pub traffic: Traffic,
    pub reads: u64,
    pub writes: u64,
}

pub struct KernelRig {
    pub kernel: Kernel,
    pub checker: KernelChecker,
    scoreboard: RunScoreboard,
    pub stand_in: StandIn,
    /// Under streaming control.
    pub launcher: Option<Launcher>,
    pub conduits: Conduits,
}

pub struct PipeRig {
    pub pipe: Pipe,
    /// A csr end has no checker, since the register scoreboard covers it.
    pub entering: Option<AvalonStChecker>,
    pub leaving: Option<AvalonStChecker>,
    pub source: Option<Source>,
    pub sink: Option<Sink>,
    pub scoreboard: PipeScoreboard,
}

impl BusRig {
    fn new(design: &Design, csr: &Csr, model: &Model) -> Result<Self, Error> {
        let wire = |role: &str| Wire::bind(model, &csr.signal(role));
        let (host, checker, avalon_mm): (Box<dyn BusHost>, Box<dyn BusChecker>, _) = match csr.bus {
            Bus::AvalonMm => {
                let ports = AvalonMm::bind(wire)?;
                (
                    Box::new(AvalonMmHost::new(ports.clone())),
                    Box::new(AvalonMmChecker::new(ports.clone())),
                    Some(ports),
                )
            }
            Bus::Axi4Lite => {
                let ports = Axi4Lite::bind(wire)?;
                (
                    Box::new(Axi4LiteHost::new(ports.clone())),
                    Box::new(Axi4LiteChecker::new(ports)),
                    None,
                )
            }
        };
        Ok(Self {
            csr: csr.clone(),
            host,
            checker,
            scoreboard: RegisterScoreboard::new(design, csr, model, avalon_mm)?,
            traffic: Traffic::default(),
            reads: 0,
            writes: 0,
        })
    }

    fn sample(&mut self, kernels: &mut [KernelRig], circuit: &Circuit) -> Result<(), String> {
        self.traffic = self.checker.sample(circuit)?;
        self.reads += u64::from(self.traffic.read.is_some());
        self.writes += u64::from(self.traffic.write.is_some());
        self.scoreboard.judge(&self.traffic, kernels.iter().map(|rig| &rig.scoreboard), circuit)?;
        for rig in kernels {
            rig.scoreboard.sample(
                &rig.checker.ports,
                Some((&self.scoreboard.file, &self.traffic)),
                circuit,
            )?;
        }
        self.scoreboard.advance(&self.traffic, circuit)?;
        self.host.sample(circuit)
    }
}

impl KernelRig {
    fn new(design: &Design, kernel: &Kernel, model: &Model) -> Result<Self, Error> {
        let ports = KernelPorts::bind(model, kernel)?;
        let streaming = StreamingPorts::bind(model, kernel)?;
        Ok(Self {
            kernel: kernel.clone(),
            scoreboard: RunScoreboard::new(design, kernel, model, streaming.clone())?,
            stand_in: StandIn::new(design, kernel, model, &ports)?,
            launcher: streaming.map(Launcher::new),
            conduits: Conduits::new(kernel, model)?,
            checker: KernelChecker::new(ports),
        })
    }

    /// Whether a run begins in the coming cycle, which the checker has not seen yet.
    pub fn is_starting(&self, circuit: &Circuit) -> bool {
        self.checker.ports.run.as_ref().is_some_and(|run| circuit.get(run.start.port) == Some(1))
    }

    fn reset(&mut self, circuit: &mut Circuit) {
        self.scoreboard.reset();
        self.stand_in.reset(circuit);
        self.launcher.iter_mut().for_each(|launcher| launcher.reset(circuit));
        self.conduits.reset(circuit);
    }

    fn drive(&mut self, circuit: &mut Circuit, rng: &mut Rng) {
        self.stand_in.drive(circuit, rng);
        self.launcher.iter().for_each(|launcher| launcher.drive(circuit, rng));
        self.conduits.drive(circuit, rng);
    }
}

impl PipeRig {
    fn new(design: &Design, pipe: &Pipe, model: &Model) -> Result<Self, Error> {
        let bind = |end: &End| match end {
            End::Kernel { kernel, port, .. } => {
                let wire = |role: &str| {
                    kernel_wire(model, &design.kernels[*kernel], &format!("{port}_{role}"))
                };
                AvalonSt::bind(wire, pipe.packets, 0).map(Some)
            }
            End::AvalonSt(stream) => AvalonSt::bind(
                |role| Wire::bind(model, &stream.signal(role)),
                pipe.packets,
                stream.ready_latency,
            )
            .map(Some),
            End::Csr(_) => Ok(None),
        };
        let (from, to) = (bind(&pipe.from)?, bind(&pipe.to)?);
        Ok(Self {
            pipe: pipe.clone(),
            source: from.clone().filter(|stream| stream.valid.port.is_input()).map(Source::new),
            sink: to.clone().filter(|stream| stream.ready.port.is_input()).map(Sink::new),
            entering: from.map(AvalonStChecker::new),
            leaving: to.map(AvalonStChecker::new),
            scoreboard: PipeScoreboard::default(),
        })
    }

    fn checkers(&mut self) -> impl Iterator<Item = &mut AvalonStChecker> {
        self.entering.iter_mut().chain(&mut self.leaving)
    }

    fn sample(&mut self, circuit: &Circuit) -> Result<(), String> {
        self.checkers().try_for_each(|checker| checker.sample(circuit))?;
        if let (Some(entering), Some(leaving)) = (&self.entering, &self.leaving) {
            self.scoreboard.sample(entering, leaving, circuit)?;
        }
        self.source.iter_mut().try_for_each(|source| source.sample(circuit))?;
        self.sink.iter_mut().try_for_each(|sink| sink.sample(circuit))
    }
}

impl Rigs {
    pub fn new(design: &Design, model: &Model) -> Result<Self, Error> {
        let kernels = design.kernels.iter().map(|kernel| KernelRig::new(design, kernel, model));
        let pipes = design.pipes.iter().map(|pipe| PipeRig::new(design, pipe, model));
        Ok(Self {
            kernels: kernels.collect::<Result<_, _>>()?,
            pipes: pipes.collect::<Result<_, _>>()?,
            bus: design.csr.as_ref().map(|csr| BusRig::new(design, csr, model)).transpose()?,
        })
    }

    pub fn sources(&mut self) -> impl Iterator<Item = &mut Source> {
        self.pipes.iter_mut().filter_map(|pipe| pipe.source.as_mut())
    }

    pub fn sinks(&mut self) -> impl Iterator<Item = &mut Sink> {
        self.pipes.iter_mut().filter_map(|pipe| pipe.sink.as_mut())
    }

    pub fn stand_ins(&mut self) -> impl Iterator<Item = &mut StandIn> {
        self.kernels.iter_mut().map(|kernel| &mut kernel.stand_in)
    }

    pub fn reset(&mut self, circuit: &mut Circuit) {
        if let Some(bus) = &mut self.bus {
            bus.host.reset(circuit);
            bus.checker.reset();
            bus.scoreboard.reset();
        }
        self.kernels.iter_mut().for_each(|kernel| kernel.reset(circuit));
        self.sources().for_each(|source| source.reset(circuit));
        self.sinks().for_each(|sink| sink.reset(circuit));
        for pipe in &mut self.pipes {
            pipe.checkers().for_each(AvalonStChecker::reset);
            pipe.scoreboard = PipeScoreboard::default();
        }
    }

    pub fn drive(&mut self, circuit: &mut Circuit, rng: &mut Rng) {
        self.bus.iter_mut().for_each(|bus| bus.host.drive(circuit, rng));
        self.kernels.iter_mut().for_each(|kernel| kernel.drive(circuit, rng));
        self.sources().for_each(|source| source.drive(circuit, rng));
        self.sinks().for_each(|sink| sink.drive(circuit, rng));
    }

    pub fn sample_in_reset(&mut self, circuit: &Circuit) -> Result<(), String> {
        self.kernels.iter_mut().try_for_each(|kernel| kernel.checker.sample_in_reset(circuit))?;
        self.kernels.iter().try_for_each(|kernel| kernel.scoreboard.sample_in_reset(circuit))?;
        self.bus.iter_mut().try_for_each(|bus| bus.checker.sample_in_reset(circuit))
    }

    /// Pipes go first: `done` usually depends on them, so the fault nearest the cause is the one reported.
    pub fn sample(&mut self, circuit: &Circuit) -> Result<(), String> {
        self.pipes.iter_mut().try_for_each(|pipe| pipe.sample(circuit))?;
        self.kernels.iter_mut().try_for_each(|kernel| kernel.checker.sample(circuit))?;
        match &mut self.bus {
            Some(bus) => bus.sample(&mut self.kernels, circuit)?,
            None => (self.kernels.iter_mut())
                .try_for_each(|rig| rig.scoreboard.sample(&rig.checker.ports, None, circuit))?,
        }
        let mut launchers = self.kernels.iter_mut().filter_map(|kernel| kernel.launcher.as_mut());
        launchers.try_for_each(|launcher| launcher.sample(circuit))
    }
}
