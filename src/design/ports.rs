//! The ports of the two public modules and of each kernel.

use std::fmt;

use super::global::Global;
use super::kernel::Argument;
use super::pipe::{End, Pipe, Side, Stream};
use super::registers::{Bus, Register};
use super::{Control, Csr, Design, Kernel};
use crate::text::Span;

pub const CLOCK: &str = "clock";
pub const RESET: &str = "resetn";
pub const INTERRUPT: &str = "kernel_irqs";

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Direction {
    Input,
    Output,
}

impl Direction {
    pub fn flipped(self) -> Self {
        match self {
            Self::Input => Self::Output,
            Self::Output => Self::Input,
        }
    }
}

impl fmt::Display for Direction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Input => "input",
            Self::Output => "output",
        })
    }
}

#[derive(Clone, Debug)]
pub struct Port {
    pub name: String,
    pub direction: Direction,
    pub bits: u32,
    /// The name in the spec that this port's name was made from, if any.
    pub origin: Option<Span>,
}

impl Port {
    pub fn new(name: impl Into<String>, direction: Direction, bits: u32) -> Self {
        Self { name: name.into(), direction, bits, origin: None }
    }

    fn named_at(self, origin: Span) -> Self {
        Self { origin: Some(origin), ..self }
    }

    /// `[7:0]`, or nothing for a single bit.
    pub fn range(&self) -> String {
        range(self.bits)
    }
}

/// The range in the declaration of a Verilog signal.
pub fn range(bits: u32) -> String {
    if bits == 1 { String::new() } else { format!("[{}:0]", bits - 1) }
}

/// Ports that belong together, with what a reader should know of them.
#[derive(Clone, Debug)]
pub struct Group {
    pub title: String,
    /// The user's own words.
    pub description: String,
    pub ports: Vec<Port>,
}

impl Group {
    pub fn new(title: impl Into<String>, ports: Vec<Port>) -> Self {
        Self { title: title.into(), description: String::new(), ports }
    }

    fn described(self, description: &str) -> Self {
        Self { description: description.into(), ..self }
    }
}

pub fn flatten(groups: Vec<Group>) -> impl Iterator<Item = Port> {
    groups.into_iter().flat_map(|group| group.ports)
}

pub fn clock_and_reset() -> Group {
    let ports = [CLOCK, RESET].map(|name| Port::new(name, Direction::Input, 1));
    Group::new("The reset is synchronous and active low. Hold it for two cycles.", ports.into())
}

/// An Avalon-ST interface whose beats travel in the given direction.
fn stream_ports(pipe: &Pipe, prefix: &str, origin: Span, beats: Direction) -> Vec<Port> {
    let mut roles: Vec<_> =
        pipe.payload().into_iter().map(|(role, bits)| (role, beats, bits)).collect();
    roles.splice(1..1, [("valid", beats, 1), ("ready", beats.flipped(), 1)]);
    let port = |(role, direction, bits)| {
        Port::new(format!("{prefix}_{role}"), direction, bits).named_at(origin)
    };
    roles.into_iter().map(port).collect()
}

impl Stream {
    pub fn signal(&self, role: &str) -> String {
        format!("{}_{role}", self.prefix)
    }
}

impl Argument {
    fn port_named(&self, name: String) -> Port {
        Port::new(name, Direction::Input, self.ty.bits()).named_at(self.origin)
    }
}

impl Global {
    /// The kernel's port that shows the value.
    pub fn port(&self) -> String {
        format!("global_{}", self.name)
    }

    /// The writer's strobe and data.
    pub fn write_ports(&self) -> [String; 2] {
        ["write", "writedata"].map(|role| format!("{}_{role}", self.port()))
    }

    fn kernel_ports(&self, is_writer: bool) -> Group {
        let Register { ty, .. } = self.register;
        let mut title = format!("Global {}, {ty}: it may change in any cycle.", self.name);
        let mut ports = vec![Port::new(self.port(), Direction::Input, ty.bits())];
        if is_writer {
            let [write, writedata] = self.write_ports();
            title.push_str(" A write shows in the next.");
            ports.extend([
                Port::new(write, Direction::Output, 1),
                Port::new(writedata, Direction::Output, ty.bits()),
            ]);
        }
        let ports = ports.into_iter().map(|port| port.named_at(self.origin));
        Group::new(title, ports.collect()).described(&self.description)
    }
}

/// The shell's name for a kernel's port.
pub fn shell_port(kernel: &str, port: &str) -> String {
    format!("k_{kernel}_{port}")
}

impl Kernel {
    pub fn shell_port(&self, port: &str) -> String {
        shell_port(&self.name, port)
    }

    /// An outside port of streaming control.
    pub fn streaming_port(&self, role: &str) -> String {
        format!("{}_streaming_{role}", self.name)
    }

    /// The outside port of a conduit argument.
    pub fn conduit_port(&self, arg: &Argument) -> String {
        format!("{}_{}", self.name, arg.port)
    }

    fn outside_ports(&self) -> Vec<Group> {
        use Direction::{Input, Output};
        let mut groups = Vec::new();
        if let Control::Streaming { downstream_stall } = self.control {
            let mut roles = vec![("start", Input), ("ready_out", Output), ("done", Output)];
            roles.extend(downstream_stall.then_some(("ready_in", Input)));
            let done = if downstream_stall {
                "holds until ready_in is high"
            } else {
                "is high for one cycle"
            };
            let title = format!(
                "Kernel {}: a run is accepted when start and ready_out are both high. done {done}.",
                self.name
            );
            let port = |(role, direction)| {
                Port::new(self.streaming_port(role), direction, 1).named_at(self.origin)
            };
            groups.push(Group::new(title, roles.into_iter().map(port).collect()));
        }
        let timing = match self.control {
            Control::Csr => "hold it from the start write until the run begins",
            Control::Streaming { .. } => "captured as a run is accepted",
            Control::Autorun => "wired straight through",
        };
        groups.extend(self.conduits().map(|arg| {
            let title = format!("Argument {} of {}, {}: {timing}.", arg.name, self.name, arg.ty);
            Group::new(title, vec![arg.port_named(self.conduit_port(arg))])
                .described(&arg.description)
        }));
        groups
    }

    /// The ports that start a run and say what it is to do.
    fn launch_ports(&self) -> Vec<Group> {
        let mut groups = Vec::new();
        let mut timing = "may change in any cycle";
        if self.control != Control::Autorun {
            timing = "stable from start through done";
            groups.push(Group::new(
                "Each is high for one cycle a run. done may come in the cycle of start.",
                vec![
                    Port::new("start", Direction::Input, 1),
                    Port::new("done", Direction::Output, 1),
                ],
            ));
        }
        let port = |arg: &Argument| arg.port_named(arg.port.clone());
        if self.is_ndrange {
            let ports = self.work_sizes.iter().map(port).collect();
            groups.push(Group::new(format!("The NDRange: {timing}."), ports));
        }
        groups.extend(self.args.iter().map(|arg| {
            let title = format!("Argument {}, {}: {timing}.", arg.name, arg.ty);
            Group::new(title, vec![port(arg)]).described(&arg.description)
        }));
        groups
    }
}

impl Csr {
    pub fn signal(&self, role: &str) -> String {
        let prefix = match self.bus {
            Bus::AvalonMm => "csr_ring_root_avs",
            Bus::Axi4Lite => "csr_axil",
        };
        format!("{prefix}_{role}")
    }

    /// The bus's ports, named by role alone.
    pub fn roles(&self) -> Group {
        use Direction::{Input, Output};
        let (data, lanes) = (self.data_bits(), self.word_bytes as u32);
        let (unit, roles) = match self.bus {
            Bus::AvalonMm => (
                format!("{data}-bit words"),
                vec![
                    ("address", Input, self.address_bits),
                    ("read", Input, 1),
                    ("readdata", Output, data),
                    ("readdatavalid", Output, 1),
                    ("write", Input, 1),
                    ("writedata", Input, data),
                    ("byteenable", Input, lanes),
                    ("waitrequest", Output, 1),
                ],
            ),
            Bus::Axi4Lite => (
                "bytes".into(),
                vec![
                    ("awaddr", Input, self.span().ilog2()),
                    ("awprot", Input, 3),
                    ("awvalid", Input, 1),
                    ("awready", Output, 1),
                    ("wdata", Input, data),
                    ("wstrb", Input, lanes),
                    ("wvalid", Input, 1),
                    ("wready", Output, 1),
                    ("bresp", Output, 2),
                    ("bvalid", Output, 1),
                    ("bready", Input, 1),
                    ("araddr", Input, self.span().ilog2()),
                    ("arprot", Input, 3),
                    ("arvalid", Input, 1),
                    ("arready", Output, 1),
                    ("rdata", Output, data),
                    ("rresp", Output, 2),
                    ("rvalid", Output, 1),
                    ("rready", Input, 1),
                ],
            ),
        };
        let ports =
            roles.into_iter().map(|(role, direction, bits)| Port::new(role, direction, bits));
        Group::new(
            format!("Registers: {} agent. The address counts {unit}.", self.bus),
            ports.collect(),
        )
    }
}

impl Design {
    /// The ports of `<name>`.
    pub(crate) fn outside_ports(&self) -> Vec<Group> {
        let mut groups = vec![clock_and_reset()];
        if let Some(csr) = &self.csr {
            let mut bus = csr.roles();
            bus.ports.iter_mut().for_each(|port| port.name = csr.signal(&port.name));
            groups.push(bus);
        }
        if self.has_interrupt() {
            let interrupt = Port::new(INTERRUPT, Direction::Output, 1);
            groups
                .push(Group::new("High while the done bit of any kernel is set.", vec![interrupt]));
        }
        groups.extend(self.kernels.iter().flat_map(Kernel::outside_ports));
        for pipe in &self.pipes {
            for (side, end) in pipe.ends() {
                let End::AvalonSt(stream) = end else { continue };
                let (role, beats) = match side {
                    Side::Entering => ("sink", Direction::Input),
                    Side::Leaving => ("source", Direction::Output),
                };
                let title = format!(
                    "Pipe {}, {}: Avalon-ST {role}, ready latency {}.",
                    pipe.name, pipe.ty, stream.ready_latency
                );
                let ports = stream_ports(pipe, &stream.prefix, stream.origin, beats);
                groups.push(Group::new(title, ports).described(&pipe.description));
            }
        }
        groups
    }

    /// The ports of the kernel's own module.
    pub(crate) fn kernel_ports(&self, kernel: &Kernel) -> Vec<Group> {
        let mut groups = vec![clock_and_reset()];
        groups.extend(kernel.launch_ports());
        groups.extend(
            kernel
                .globals
                .iter()
                .map(|used| self.globals[used.global].kernel_ports(used.is_writer)),
        );
        for &(index, side) in &kernel.pipes {
            let pipe = &self.pipes[index];
            let End::Kernel { port, stream, .. } = pipe.end(side) else { continue };
            let beats = match side {
                Side::Entering => Direction::Output,
                Side::Leaving => Direction::Input,
            };
            let title = format!(
                "Pipe {}, {}: a beat moves when valid and ready are both high.",
                pipe.name, pipe.ty
            );
            groups.push(
                Group::new(title, stream_ports(pipe, port, stream.origin, beats))
                    .described(&pipe.description),
            );
        }
        groups
    }

    /// The ports of `<name>_shell` that face this kernel.
    pub(crate) fn kernel_facing_ports(&self, kernel: &Kernel) -> Group {
        let ports =
            flatten(self.kernel_ports(kernel)).filter(|port| port.name != CLOCK).map(|port| Port {
                name: kernel.shell_port(&port.name),
                direction: port.direction.flipped(),
                bits: port.bits,
                origin: port.origin.or(Some(kernel.origin)),
            });
        Group::new(format!("Kernel {}.", kernel.name), ports.collect())
            .described(&kernel.description)
    }

    /// The ports of `<name>_shell`.
    pub(crate) fn shell_ports(&self) -> Vec<Group> {
        let mut groups = self.outside_ports();
        groups.extend(self.kernels.iter().map(|kernel| self.kernel_facing_ports(kernel)));
        groups
    }
}
