//! The ports of a kernel's control, arguments and globals, on the kernel itself and outside.

use super::{Direction, Group, Port, shell_port};
use crate::design::global::Global;
use crate::design::kernel::Argument;
use crate::design::registers::Register;
use crate::design::{Control, Kernel};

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

    pub(super) fn kernel_ports(&self, is_writer: bool) -> Group {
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

    pub(super) fn outside_ports(&self) -> Vec<Group> {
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
    pub(super) fn launch_ports(&self) -> Vec<Group> {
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
