//! The two public modules, which only join others together.

use std::collections::HashSet;

use askama::Template;

use super::library::Library;
use super::parts::{Header, Instance, Names, PortList, Section, Unused};
use super::{File, pipes, registers};
use crate::design::pipe::Storage;
use crate::design::ports::{self, CLOCK, Group, INTERRUPT, Port, RESET, flatten};
use crate::design::{Csr, Design};

#[derive(Template)]
#[template(path = "rtl/netlist.v", escape = "none")]
struct Netlist<'a> {
    header: &'a Header,
    ports: PortList,
    sections: Vec<Section>,
    unused: Unused,
}

#[derive(Template)]
#[template(path = "rtl/avalon_mm.v", escape = "none")]
struct AvalonMm<'a> {
    header: &'a Header,
    ports: PortList,
}

fn netlist(header: &Header, ports: &[Group], sections: Vec<Section>, unused: Vec<String>) -> File {
    let unused = Unused {
        reason: "Nothing in this design is clocked.",
        name: "unused_inputs".into(),
        signals: unused,
    };
    File::rtl(
        header,
        &Netlist { header, ports: PortList::new(ports, &HashSet::new()), sections, unused },
    )
}

/// `<name>`: the shell and the kernels.
pub fn top(design: &Design) -> File {
    let ports = design.outside_ports();
    let shell_ports = design.shell_ports();
    let mut names = Names::new(&design.name, &shell_ports);
    let mut sections = Vec::new();
    for kernel in &design.kernels {
        let facing = design.kernel_facing_ports(kernel);
        let mut section = Section::new(&facing.title, &facing.description);
        for port in facing.ports {
            section.wire(port.name, port.bits);
        }
        let instance = Instance::new(
            kernel.module.value.clone(),
            names.fresh(format!("{}_kernel", kernel.name)),
        );
        let signal = |port: &str| if port == CLOCK { port.into() } else { kernel.shell_port(port) };
        section.instances.push(instance.connect_all(flatten(design.kernel_ports(kernel)), signal));
        sections.push(section);
    }
    let mut section = Section::new("Everything between the outside ports and the kernels.", "");
    let instance = Instance::new(design.shell_name(), names.fresh("shell"));
    section.instances.push(instance.connect_all(flatten(shell_ports), str::to_owned));
    sections.push(section);
    let header =
        Header::new(design, design.name.clone(), "The top module: the kernels inside their shell.");
    netlist(&header, &ports, sections, Vec::new())
}

/// `<name>_shell`, after the modules that it instantiates.
pub fn shell(design: &Design) -> Vec<File> {
    let ports = design.shell_ports();
    let mut names = Names::new(&design.shell_name(), &ports);
    let mut library = Library::new(design);
    let mut files = Vec::new();
    let mut sections = Vec::new();
    if let Some(csr) = &design.csr {
        let mut resets = Section::new("The kernels share the shell's reset.", "");
        resets
            .assigns
            .extend(design.kernels.iter().map(|kernel| (kernel.shell_port(RESET), RESET.into())));
        sections.extend([resets, register_section(design, csr, &mut names)]);
        files.extend([avalon_mm(design, csr), registers::module(design, csr, &mut library)]);
    }
    sections.extend(
        design
            .pipes
            .iter()
            .filter_map(|pipe| pipes::section(design, pipe, &mut names, &mut library)),
    );

    let is_clocked = design.csr.is_some()
        || design
            .pipes
            .iter()
            .any(|pipe| pipe.storage() != Storage::None || pipe.to.ready_latency() > 0);
    let unused = if is_clocked { Vec::new() } else { vec![CLOCK.into(), RESET.into()] };
    let about = "The shell without its kernels. Each kernel port but the clock appears here as k_<kernel>_<port>.";
    files.extend(library.files());
    files.push(netlist(&Header::new(design, design.shell_name(), about), &ports, sections, unused));
    files
}

fn avalon_mm_name(design: &Design) -> String {
    format!("{}_avalon_mm", design.shell_name())
}

fn avalon_mm(design: &Design, csr: &Csr) -> File {
    let inner = registers::inner_bus(csr)
        .into_iter()
        .map(|port| Port { direction: port.direction.flipped(), ..port });
    let groups = [
        ports::clock_and_reset(),
        Group::new("Avalon-MM agent.", csr.roles()),
        Group::new("To the registers.", inner.collect()),
    ];
    let about =
        "The Avalon-MM front end. It takes a command every cycle, and answers a read in the next.";
    let header = &Header::new(design, avalon_mm_name(design), about);
    let ports = PortList::new(&groups, &HashSet::from(["readdatavalid".into()]));
    File::rtl(header, &AvalonMm { header, ports })
}

fn register_section(design: &Design, csr: &Csr, names: &mut Names) -> Section {
    let mut section = Section::new("The registers, behind their Avalon-MM agent.", "");
    let mut agent = Instance::clocked(avalon_mm_name(design), names.fresh("agent"))
        .connect_all(csr.roles(), |role| csr.signal(role));
    let mut core = Instance::clocked(registers::module_name(design), names.fresh("registers"));
    for port in registers::inner_bus(csr) {
        let wire = section.wire(names.fresh(&port.name), port.bits);
        agent = agent.connect(&port.name, &wire);
        core = core.connect(port.name, wire);
    }
    let kernel_ports =
        design.kernels.iter().flat_map(|kernel| registers::kernel_ports(design, kernel).ports);
    let core =
        core.connect(registers::INTERRUPT, INTERRUPT).connect_all(kernel_ports, str::to_owned);
    section.instances.extend([agent, core]);
    section
}
