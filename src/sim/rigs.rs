//! The models and checkers that a bench attaches to each part of a design.
//!
//! A model goes wherever the circuit leaves an input to drive. So the same rigs serve `<name>`, where
//! they watch the kernels, and `<name>_shell`, where they stand in for them.

use super::checkers::{
    AvalonMmChecker, AvalonStChecker, KernelChecker, PipeScoreboard, RegisterScoreboard,
};
use super::interface::{AvalonMm, AvalonSt, KernelPorts, Wire};
use super::models::{Host, Sink, Source, StandIn};
use super::{Circuit, Error, Model, Rng};
use crate::design::pipe::{End, Pipe};
use crate::design::ports::RESET;
use crate::design::{Csr, Design, Kernel};

pub struct Rigs {
    pub bus: Option<BusRig>,
    pub kernels: Vec<KernelRig>,
    pub pipes: Vec<PipeRig>,
}

pub struct BusRig {
    pub csr: Csr,
    pub host: Host,
    pub checker: AvalonMmChecker,
    scoreboard: RegisterScoreboard,
}

pub struct KernelRig {
    pub kernel: Kernel,
    pub checker: KernelChecker,
    pub stand_in: Option<StandIn>,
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

/// A kernel's port, under the name that its author gave it.
fn kernel_wire(model: &Model, kernel: &Kernel, port: &str) -> Result<Wire, Error> {
    Ok(Wire {
        port: model.port(&kernel.shell_port(port))?,
        label: format!("`{port}` of kernel `{}`", kernel.name),
    })
}

impl KernelRig {
    fn new(kernel: &Kernel, model: &Model) -> Result<Self, Error> {
        let wire = |port: &str| kernel_wire(model, kernel, port);
        let args = kernel.args.iter().map(|arg| wire(&arg.port())).collect::<Result<_, _>>()?;
        let ports =
            KernelPorts { reset: wire(RESET)?, start: wire("start")?, done: wire("done")?, args };
        Ok(Self {
            kernel: kernel.clone(),
            stand_in: ports.done.port.is_input().then(|| StandIn::new(&ports)),
            checker: KernelChecker::new(ports),
        })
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
        let kernels = design
            .kernels
            .iter()
            .map(|kernel| KernelRig::new(kernel, model))
            .collect::<Result<_, _>>()?;
        let pipes: Vec<_> = design
            .pipes
            .iter()
            .map(|pipe| PipeRig::new(design, pipe, model))
            .collect::<Result<_, _>>()?;
        let kernel_end = |index: usize| {
            Some(pipes[index].entering.as_ref().or(pipes[index].leaving.as_ref())?.stream.clone())
        };
        let bus = design.csr.as_ref().map(|csr| {
            let ports = AvalonMm::bind(model, csr.prefix)?;
            Ok::<_, Error>(BusRig {
                csr: csr.clone(),
                host: Host::new(ports.clone()),
                checker: AvalonMmChecker::new(ports),
                scoreboard: RegisterScoreboard::new(design, csr, model, kernel_end)?,
            })
        });
        Ok(Self { bus: bus.transpose()?, kernels, pipes })
    }

    pub fn sources(&mut self) -> impl Iterator<Item = &mut Source> {
        self.pipes.iter_mut().filter_map(|pipe| pipe.source.as_mut())
    }

    pub fn sinks(&mut self) -> impl Iterator<Item = &mut Sink> {
        self.pipes.iter_mut().filter_map(|pipe| pipe.sink.as_mut())
    }

    pub fn stand_ins(&mut self) -> impl Iterator<Item = &mut StandIn> {
        self.kernels.iter_mut().filter_map(|kernel| kernel.stand_in.as_mut())
    }

    pub fn reset(&mut self, circuit: &mut Circuit) {
        if let Some(bus) = &mut self.bus {
            bus.host.reset(circuit);
            bus.scoreboard.reset();
        }
        self.stand_ins().for_each(|stand_in| stand_in.reset(circuit));
        self.sources().for_each(|source| source.reset(circuit));
        self.sinks().for_each(|sink| sink.reset(circuit));
        for pipe in &mut self.pipes {
            pipe.checkers().for_each(AvalonStChecker::reset);
            pipe.scoreboard = PipeScoreboard::default();
        }
    }

    pub fn drive(&mut self, circuit: &mut Circuit, rng: &mut Rng) {
        self.bus.iter().for_each(|bus| bus.host.drive(circuit, rng));
        self.stand_ins().for_each(|stand_in| stand_in.drive(circuit, rng));
        self.sources().for_each(|source| source.drive(circuit, rng));
        self.sinks().for_each(|sink| sink.drive(circuit, rng));
    }

    pub fn sample_in_reset(&mut self, circuit: &Circuit) -> Result<(), String> {
        self.kernels.iter_mut().try_for_each(|kernel| kernel.checker.sample_in_reset(circuit))?;
        self.bus.iter_mut().try_for_each(|bus| bus.checker.sample_in_reset(circuit))
    }

    /// Pipes go first: `done` usually depends on them, so the fault nearest the cause is the one reported.
    pub fn sample(&mut self, circuit: &Circuit) -> Result<(), String> {
        self.pipes.iter_mut().try_for_each(|pipe| pipe.sample(circuit))?;
        self.kernels.iter_mut().try_for_each(|kernel| kernel.checker.sample(circuit))?;
        let Some(bus) = &mut self.bus else { return Ok(()) };
        bus.checker.sample(circuit)?;
        bus.scoreboard.sample(
            &bus.checker,
            self.kernels.iter().map(|kernel| &kernel.checker),
            circuit,
        )?;
        bus.host.sample(circuit)
    }
}
