//! What lies between a kernel and the outside: streaming control, and the copy of its inputs that
//! each run gets.

use std::collections::HashMap;

use strum::VariantArray;

use super::builder::{Builder, SectionBuilder};
use super::cluster;
use super::{KernelParts, handshake, memory};
use crate::design::domain::RESET;
use crate::design::expr::{Expr, Signal};
use crate::design::kernel::Argument;
use crate::design::library::Module;
use crate::design::namespace::Names;
use crate::design::netlist::{Capture, Captured, Instance};
use crate::design::port::{Direction, Port};
use crate::design::protocol::StreamingRole;
use crate::design::regmap::Regmap;
use crate::design::result::RunResult;
use crate::design::{Control, Kernel};

/// The shell's own wires on the way to one kernel.
pub struct Launch<'a> {
    pub kernel: &'a Kernel,
    /// High while the copies may change. `None` if there are none.
    pub free: Option<Signal>,
    /// Each register that does not drive the kernel's port directly, by the name of that port.
    staged: HashMap<&'a str, Signal>,
}

impl<'a> Launch<'a> {
    pub(super) fn new(kernel: &'a Kernel, regmap: &Regmap, names: &mut Names) -> Self {
        let has_copies = kernel.inputs().any(|input| kernel.captures(input));
        let free = has_copies.then(|| names.fresh_signal(format!("{}_free", kernel.name), 1));
        let staged = kernel.inputs().filter_map(|input| {
            let ty = regmap[input.register?].value_type();
            (ty != input.ty || kernel.is_buffered).then(|| {
                let name = format!("{}_{}_from_host", kernel.name, input.name);
                (input.port.as_str(), names.fresh_signal(name, ty.bits()))
            })
        });
        Self { kernel, free, staged: staged.collect() }
    }

    /// The signal that holds what the host wrote to an input's register.
    pub fn register(&self, input: &Argument) -> Signal {
        let staged = self.staged.get(input.port.as_str()).cloned();
        staged.unwrap_or_else(|| self.kernel.shell_input(input))
    }

    /// The ports of the register core that are wires in the shell.
    pub fn core_wires(&self) -> Vec<Port> {
        use Direction::{Input, Output};
        let mut wires = Vec::new();
        if self.kernel.control == Control::Csr {
            let run = self.kernel.run_wires.iter().flatten().chain(&self.kernel.finish_wire);
            wires.extend(run.zip([Output, Input, Input]).chain(self.free.iter().zip([Output])));
        }
        let staged = self.kernel.inputs().filter_map(|input| self.staged.get(input.port.as_str()));
        wires.extend(staged.map(|wire| (wire, Output)));
        wires.into_iter().map(|(wire, direction)| Port::of(wire.clone(), direction)).collect()
    }

    pub(super) fn build(self, builder: &mut Builder<'a>) -> KernelParts<'a> {
        let cluster = cluster::build(builder, &self);
        let (design, kernel) = (builder.design, self.kernel);
        let domain = design.domain(kernel.domain);
        let title = match kernel.control {
            Control::Csr => "the host starts it through its registers",
            Control::Streaming { .. } => "the outside ports start it",
            Control::Autorun => "it always runs",
        };
        let mut own = builder.section(&kernel.name, format!("Kernel {}: {title}.", kernel.name));
        own.section.assign(Signal::bit(kernel.shell_port(RESET)), domain.inner_reset());
        let (streaming_control, free) = self.streaming_control(&mut own).unzip();
        let handshake = handshake::build(&mut own, kernel);
        if let Some(free) = &free {
            kernel.results.iter().for_each(|result| self.result_port(&mut own, result, free));
        }
        let mut copies = Vec::new();
        for input in kernel.inputs() {
            let (port, source) = (kernel.shell_input(input), self.source(input));
            if kernel.captures(input) {
                let stem = format!("{}_{}_copy", kernel.name, input.name);
                let register = own.shell.names.fresh_register(stem, port.bits);
                copies.push(Captured { source, register, port });
            } else {
                own.section.assign(port, source);
            }
        }
        let clock = domain.clock.clone();
        own.section.capture = self.free.clone().map(|enable| Capture { clock, enable, copies });
        if design.board.is_none() {
            kernel.memories.iter().for_each(|port| memory::pass_through(&mut own, kernel, port));
        }
        own.finish();
        KernelParts { launch: self, streaming_control, handshake, cluster }
    }

    fn result_port(&self, own: &mut SectionBuilder<'_, '_>, result: &RunResult, free: &Signal) {
        let kernel = self.kernel;
        let outside = result.outside(kernel).expect("under streaming control it is a port");
        let name = own.name(&format!("{}_holder", result.name));
        let in_run = result.needs_run(kernel).then(|| !Expr::from(free));
        let holder = (own.instance(Module::Result, &name, kernel.domain))
            .parameter("WIDTH", outside.bits)
            .connect("capture", Expr::all(in_run.into_iter().chain([result.strobe(kernel).into()])))
            .connect("value", result.inside(kernel))
            .connect("streaming_done", Signal::bit(kernel.streaming_port(StreamingRole::Done)))
            .connect("result", outside);
        own.add(holder);
    }

    /// Returns the name of its instance, and the wire that is low in a run.
    fn streaming_control(&self, own: &mut SectionBuilder<'_, '_>) -> Option<(String, Signal)> {
        let is_streaming = matches!(self.kernel.control, Control::Streaming { .. });
        let [start, done] = self.kernel.run_signals().filter(|_| is_streaming)?;
        let gates_result = self.kernel.results.iter().any(|it| it.needs_run(self.kernel));
        let free = if gates_result && self.free.is_none() {
            own.wire("free", 1)
        } else {
            self.free_wire(own)
        };
        let name = own.name("control");
        let control = own.instance(Module::Streaming, &name, self.kernel.domain);
        let control = self.connect_streaming(control).connect("start", start);
        own.add(control.connect("done", done).connect("free", &free));
        Some((name, free))
    }

    fn source(&self, input: &Argument) -> Expr {
        match &input.register {
            Some(_) => Expr::from(self.register(input)).zero_extended(input.ty.bits()),
            None => Signal::new(self.kernel.outside_port(&input.port), input.ty.bits()).into(),
        }
    }

    /// Declares the wire for a control module's `free`, whether or not any copy needs it.
    pub(super) fn free_wire(&self, own: &mut SectionBuilder<'_, '_>) -> Signal {
        match &self.free {
            Some(free) => own.section.wire(free.clone()),
            None => own.unused_output("free"),
        }
    }

    /// Connects a control module to the outside ports.
    pub(super) fn connect_streaming(&self, control: Instance) -> Instance {
        control.connect_all(StreamingRole::VARIANTS.iter().map(|&role| {
            let exists = self.kernel.has_streaming_port(role);
            let port = exists.then(|| Signal::bit(self.kernel.streaming_port(role)));
            (role.info().name("streaming"), Expr::or_high(port))
        }))
    }
}
