//! The ports of the two public modules and of each kernel.

mod bus;
pub mod intel;
mod interface;
mod kernel;
mod memory;
mod pipe;

use std::fmt;

use super::end::{Endpoint, Side};
use super::{Design, Kernel};
use crate::text::Span;
pub use interface::{Interface, Kind};

pub const CLOCK: &str = "clock";
pub const RESET: &str = "resetn";
/// Inside the shell of a board: `resetn`, and the software reset too.
pub const SOFT_RESET: &str = "soft_resetn";
/// There too: a memory port is finishing a write from before a software reset.
pub const OLD_WRITES: &str = "old_writes";
pub const INTERRUPT: &str = "kernel_irqs";
/// The two ports that a cluster has in place of its handshakes.
pub const ENABLE: &str = "enable";
pub const ITEM_VALID: &str = "item_valid";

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

    pub fn word(self) -> &'static str {
        match self {
            Self::Input => "input",
            Self::Output => "output",
        }
    }
}

impl fmt::Display for Direction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.word())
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

    /// As the other side of the connection has it.
    pub fn flipped(self) -> Self {
        Self { direction: self.direction.flipped(), ..self }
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
    /// The same ports by type and role, if they are outside ports.
    pub interfaces: Vec<Interface>,
}

impl Group {
    pub fn new(title: impl Into<String>, ports: Vec<Port>) -> Self {
        Self { title: title.into(), description: String::new(), ports, interfaces: Vec::new() }
    }

    fn described(self, description: &str) -> Self {
        Self { description: description.into(), ..self }
    }
}

pub fn flatten(groups: Vec<Group>) -> impl Iterator<Item = Port> {
    groups.into_iter().flat_map(|group| group.ports)
}

pub fn clock_and_reset() -> Group {
    let interfaces =
        [(Kind::Clock, "clk", CLOCK), (Kind::Reset, "reset_n", RESET)].map(|(kind, role, name)| {
            Interface::single(kind, role, Port::new(name, Direction::Input, 1))
        });
    Group::of("The reset is synchronous and active low. Hold it for two cycles.", interfaces.into())
}

/// The shell's name for a kernel's port.
pub fn shell_port(kernel: &str, port: &str) -> String {
    ["k_", kernel, "_", port].concat()
}

impl Design {
    /// The ports of `<name>`.
    pub(crate) fn outside_ports(&self) -> Vec<Group> {
        let mut groups = vec![clock_and_reset()];
        groups.extend(self.has_intel_ports.then(intel::ports));
        if let Some(agent) = self.agent() {
            let Group { title, ports, .. } = agent.roles();
            let bus = Interface::prefixed(agent.prefix, Kind::Agent(agent), ports);
            groups.push(Group::of(title, vec![bus]));
        }
        if self.has_interrupt() {
            let interrupt = Port::new(INTERRUPT, Direction::Output, 1);
            let interrupt = Interface::single(Kind::Interrupt, "irq", interrupt);
            groups
                .push(Group::of("High while the done bit of any kernel is set.", vec![interrupt]));
        }
        groups.extend(self.kernels.iter().flat_map(Kernel::outside_ports));
        for pipe in &self.pipes {
            groups.extend(pipe.ends().into_iter().filter_map(|end| pipe.outside_ports(end)));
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
            if let Endpoint::Kernel { port, .. } = &pipe.end(side).endpoint {
                groups.push(pipe.kernel_ports(side, port, kernel.cluster.is_some()));
            }
        }
        groups.extend(kernel.memories.iter().map(|memory| memory.ports()));
        groups
    }

    /// The inputs of a cluster's module that mean something only as an item enters.
    pub(crate) fn item_inputs(&self, kernel: &Kernel) -> Vec<String> {
        let beats = self.cluster_payloads(kernel, Side::Leaving).into_iter();
        let args = kernel.inputs().filter(|_| kernel.is_pipelined()).map(|arg| arg.port.clone());
        beats.map(|port| port.name).chain(args).collect()
    }

    /// The ports of a cluster's module at the ends on this side of their pipes.
    pub(crate) fn cluster_payloads(&self, kernel: &Kernel, side: Side) -> Vec<Port> {
        let ports = self.ends_at(kernel, side).flat_map(|(pipe, end)| match &end.endpoint {
            Endpoint::Kernel { port, .. } => pipe.kernel_ports(end.side, port, true).ports,
            _ => Vec::new(),
        });
        ports.collect()
    }

    /// The ports of `<name>_shell` that face this kernel.
    pub(crate) fn kernel_facing_ports(&self, kernel: &Kernel) -> Group {
        let ports =
            flatten(self.kernel_ports(kernel)).filter(|port| port.name != CLOCK).map(|port| Port {
                name: kernel.shell_port(&port.name),
                origin: port.origin.or(Some(kernel.origin)),
                ..port.flipped()
            });
        Group::new(format!("Kernel {}.", kernel.name), ports.collect())
            .described(&kernel.description)
    }

    /// The ports of `<name>_shell`: the outside ones, then a group for each kernel.
    pub(crate) fn shell_ports(&self) -> Vec<Group> {
        let mut groups = self.outside_ports();
        groups.extend(self.kernels.iter().map(|kernel| self.kernel_facing_ports(kernel)));
        groups
    }
}
