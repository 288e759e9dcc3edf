//! What stands between a kernel and the sources of its runs: streaming control, and the copy of its
//! inputs that each run gets.

use std::collections::HashMap;

use super::library::{Library, Module};
use super::parts::{Capture, Instance, Names, Section, zero_extended};
use crate::design::kernel::Argument;
use crate::design::ports::{Direction, Port, RESET};
use crate::design::{Control, Kernel};

/// The shell's own wires on the way to one kernel.
pub struct Launch<'a> {
    pub kernel: &'a Kernel,
    /// High while the copies may change. `None` if there are none.
    pub free: Option<String>,
    /// By the kernel's port: each register that is not simply that port.
    staged: HashMap<&'a str, String>,
}

impl<'a> Launch<'a> {
    pub fn new(kernel: &'a Kernel, names: &mut Names) -> Self {
        let has_copies = kernel.inputs().any(|input| kernel.captures(input));
        let free = has_copies.then(|| names.fresh(format!("{}_free", kernel.name)));
        let staged = kernel.inputs().filter_map(|input| {
            let is_staged = input.register.as_ref()?.ty != input.ty || kernel.is_buffered;
            is_staged.then(|| {
                (input.port.as_str(), names.fresh(format!("{}_{}_staged", kernel.name, input.name)))
            })
        });
        Self { kernel, free, staged: staged.collect() }
    }

    /// The signal that holds what the host wrote.
    pub fn register(&self, input: &Argument) -> String {
        self.staged
            .get(input.port.as_str())
            .cloned()
            .unwrap_or_else(|| self.kernel.shell_port(&input.port))
    }

    /// The outputs of the register core that are no port of the shell.
    pub fn wires_from_core(&self) -> Vec<Port> {
        let free =
            self.free.iter().filter(|_| self.kernel.control == Control::Csr).map(|free| (free, 1));
        let staged = self.kernel.inputs().filter_map(|input| {
            Some((self.staged.get(input.port.as_str())?, input.register.as_ref()?.ty.bits()))
        });
        free.chain(staged).map(|(name, bits)| Port::new(name, Direction::Output, bits)).collect()
    }

    pub fn section(&self, names: &mut Names, library: &mut Library<'_>) -> Section {
        let kernel = self.kernel;
        let title = match kernel.control {
            Control::Csr => "the registers start it",
            Control::Streaming { .. } => "the outside ports start it",
            Control::Autorun => "it always runs",
        };
        let mut section = Section::new(&format!("Kernel {}: {title}.", kernel.name), "");
        section.assigns.push((kernel.shell_port(RESET), RESET.into()));
        if let Control::Streaming { downstream_stall } = kernel.control {
            let free = self
                .free
                .clone()
                .unwrap_or_else(|| names.fresh(format!("{}_free_unused", kernel.name)));
            let control = library
                .instance(Module::Streaming, names.fresh(format!("{}_control", kernel.name)));
            let control = self
                .connect_streaming(control, downstream_stall)
                .connect("free", section.wire(free, 1));
            section.instances.push(control);
        }
        let mut copies = Vec::new();
        for input in kernel.inputs() {
            let (port, source) = (kernel.shell_port(&input.port), self.source(input));
            if kernel.captures(input) {
                copies.push((port, source));
            } else if source != port {
                section.assigns.push((port, source));
            }
        }
        section.capture = self.free.clone().map(|enable| Capture { enable, copies });
        section
    }

    fn source(&self, input: &Argument) -> String {
        match &input.register {
            Some(register) => {
                zero_extended(&self.register(input), register.ty.bits(), input.ty.bits())
            }
            None => self.kernel.conduit_port(input),
        }
    }

    fn connect_streaming(&self, control: Instance, downstream_stall: bool) -> Instance {
        let kernel = self.kernel;
        let ready_in =
            if downstream_stall { kernel.streaming_port("ready_in") } else { "1'b1".into() };
        control
            .connect("streaming_start", kernel.streaming_port("start"))
            .connect("streaming_ready_out", kernel.streaming_port("ready_out"))
            .connect("streaming_done", kernel.streaming_port("done"))
            .connect("streaming_ready_in", ready_in)
            .connect("start", kernel.shell_port("start"))
            .connect("done", kernel.shell_port("done"))
    }
}
