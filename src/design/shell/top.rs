//! The top module, which joins the kernels to their shell.

use crate::design::expr::Signal;
use crate::design::namespace::Names;
use crate::design::netlist::{Instance, Netlist, Section};
use crate::design::ports::{Group, Port, RolePort};
use crate::design::protocol::Role;
use crate::design::{Design, Kernel};

impl Design {
    /// `<name>`. The kernels at the indexes in `absent` are left out, and the shell's ports for them
    /// become ports of the top, so that a test bench can play them.
    pub(crate) fn top(&self, absent: &[usize]) -> Netlist {
        let mut ports = self.shell_ports();
        let mut names = Names::new(&self.name, &ports);
        let shell = Instance::new(self.shell_name(), self.shell_instance())
            .connect_by_name(ports.iter().flat_map(|group| &group.ports));
        let facing_ports = ports.split_off(ports.len() - self.kernels.len());
        let mut sections = Vec::new();
        for (index, (kernel, facing)) in self.kernels.iter().zip(facing_ports).enumerate() {
            if absent.contains(&index) {
                ports.push(facing);
                continue;
            }
            let mut section = Section::new(facing.title).described(&facing.description);
            section.wires.extend(facing.ports.iter().map(Port::signal));
            section.instances.push(self.kernel_instance(kernel, &mut names));
            sections.push(section);
        }
        let mut section = Section::new("Everything between the outside ports and the kernels.");
        section.instances.push(shell);
        sections.push(section);
        let about = "The top module: the kernels inside their shell.";
        Netlist { name: self.name.clone(), about, ports, sections, unused: Vec::new() }
    }

    fn kernel_instance(&self, kernel: &Kernel, names: &mut Names) -> Instance {
        let groups = self.kernel_ports(kernel);
        let ports = || groups.iter().flat_map(Group::role_ports);
        // Verilator warns of a port that has the name of its instance.
        ports().for_each(|own| names.reserve(&own.port.name));
        let connection = |RolePort { role, port, .. }: &RolePort| {
            let signal = if *role == Role::Clock {
                self.domain(kernel.domain).clock.clone()
            } else {
                Signal::new(kernel.shell_port(&port.name), port.bits)
            };
            (port.name.clone(), signal)
        };
        Instance::new(kernel.module.value.clone(), names.fresh(format!("{}_kernel", kernel.name)))
            .connect_all(ports().map(connection))
    }
}
