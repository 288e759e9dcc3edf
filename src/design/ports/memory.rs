//! The ports of a kernel's memory, on the kernel and outside.

use super::interface::{Group, Interface, Kind};
use crate::design::Kernel;
use crate::design::domain::DomainId;
use crate::design::expr::Signal;
use crate::design::memory::Memory;
use crate::design::protocol::{AvalonRole, Member, Role};
use crate::text::counted;

impl Memory {
    pub(super) fn kernel_ports(&self, domain: DomainId) -> Group {
        self.ports(&self.name, domain, self.kernel_members())
    }

    pub(super) fn outside_ports(&self, kernel: &Kernel) -> Group {
        self.ports(&kernel.outside_port(&self.name), kernel.domain, self.outside_members())
    }

    fn ports(&self, prefix: &str, domain: DomainId, members: Vec<Member<AvalonRole>>) -> Group {
        let mut title = format!("Memory {}: Avalon-MM host. The address counts bytes.", self.name);
        if self.max_burst > 1 {
            title += &format!(" A burst has up to {}.", counted(self.max_burst, "word"));
        }
        let members = members.into_iter().map(|member| member.among(Role::Avalon));
        let host = Interface::prefixed(prefix, Kind::Memory, domain, members);
        Group::of(title, vec![host.named_at(self.origin)]).described(&self.description)
    }

    /// The shell's port that faces the kernel, if this memory has the role.
    pub fn inside(&self, kernel: &Kernel, role: AvalonRole) -> Option<Signal> {
        let name = role.info().name(&kernel.shell_port(&self.name));
        Some(Signal::new(name, self.kernel_bits(role)?))
    }

    /// The outside port, if this memory has the role.
    pub fn outside(&self, kernel: &Kernel, role: AvalonRole) -> Option<Signal> {
        let name = role.info().name(&kernel.outside_port(&self.name));
        Some(Signal::new(name, self.outside_bits(role)?))
    }
}
