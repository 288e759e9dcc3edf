//! The ports of a kernel's results, on the kernel itself and outside.

use super::interface::{Group, Interface, Kind, RolePort};
use crate::design::Kernel;
use crate::design::expr::Signal;
use crate::design::port::{Direction, Port};
use crate::design::protocol::{ResultRole, Role};
use crate::design::result::RunResult;

impl RunResult {
    pub(super) fn kernel_ports(&self, kernel: &Kernel) -> Group {
        let mut ports =
            vec![(ResultRole::Value, Port::typed(self.port(), Direction::Output, &self.ty))];
        let valid = Port::new(self.valid_port(), Direction::Output, 1);
        ports.extend(self.has_valid.then_some((ResultRole::Valid, valid)));
        let port =
            |(role, port)| RolePort { role: Role::Result(role), designer_role: "data", port };
        let ports = ports.into_iter().map(port).collect();
        let interface =
            Interface { name: self.port(), kind: Kind::Conduit, domain: kernel.domain, ports };
        let title = format!("Result {}, {}: captured {}.", self.name, self.ty, self.timing());
        Group::of(title, vec![interface.named_at(self.origin)]).described(&self.description)
    }

    /// `None` for a register.
    pub(super) fn outside_ports(&self, kernel: &Kernel) -> Option<Group> {
        let port = Port::typed(self.outside(kernel)?.name, Direction::Output, &self.ty);
        let title =
            format!("Result {} of {}, {}: valid with done.", self.name, kernel.name, self.ty);
        let conduit = Interface::value(kernel.domain, port.named_at(self.origin));
        Some(Group::of(title, vec![conduit]).described(&self.description))
    }

    pub fn timing(&self) -> &'static str {
        if self.has_valid { "while its valid is high" } else { "as the run ends" }
    }

    /// The shell's port that takes it from the kernel.
    pub fn inside(&self, kernel: &Kernel) -> Signal {
        Signal::new(kernel.shell_port(&self.port()), self.ty.bits())
    }

    /// The outside port that shows it, unless it is a register.
    pub fn outside(&self, kernel: &Kernel) -> Option<Signal> {
        let name = kernel.outside_port(&self.port());
        self.register.is_none().then(|| Signal::new(name, self.ty.bits()))
    }

    /// Whether its strobe is the kernel's own `done`, which counts only in a run.
    pub fn needs_run(&self, kernel: &Kernel) -> bool {
        !self.has_valid && kernel.run_wires.is_none()
    }

    /// The shell's signal that is high in the cycle in which it is captured.
    pub fn strobe(&self, kernel: &Kernel) -> Signal {
        if self.has_valid {
            return Signal::bit(kernel.shell_port(&self.valid_port()));
        }
        let [_, done] =
            kernel.run_signals().expect("only runs that come one at a time have results");
        kernel.finish_wire.clone().unwrap_or(done)
    }
}
