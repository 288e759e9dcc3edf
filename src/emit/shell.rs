//! The two public modules, which only join others together.

use std::collections::HashSet;

use askama::Template;

use super::launch::Launch;
use super::library::Library;
use super::parts::{Header, Instance, Names, PortList, Section, Unused};
use super::{File, front_end, pipes, registers};
use crate::design::pipe::Storage;
use crate::design::ports::{CLOCK, Group, INTERRUPT, RESET, flatten};
use crate::design::{Control, Csr, Design};

#[derive(Template)]
#[template(path = "rtl/netlist.v", escape = "none")]
struct Netlist<'a> {
    header: &'a Header,
    ports: PortList,
    sections: Vec<Section>,
    unused: Unused,
}

fn netlist(header: &Header, ports: &[Group], sections: Vec<Section>, unused: Vec<String>) -> File {
    let captures = sections.iter().filter_map(|section| section.capture.as_ref());
    let regs: HashSet<_> =
        captures.flat_map(|capture| &capture.copies).map(|(port, _)| port.clone()).collect();
    let unused = Unused {
        reason: "Nothing in this shell is clocked.",
        name: "unused_inputs".into(),
        signals: unused,
    };
    File::rtl(header, &Netlist { header, ports: PortList::new(ports, &regs), sections, unused })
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
        let own_ports: Vec<_> = flatten(design.kernel_ports(kernel)).collect();
        // Verilator warns of a port that has the name of its instance.
        names.reserve(&own_ports);
        let instance = Instance::new(
            kernel.module.value.clone(),
            names.fresh(format!("{}_kernel", kernel.name)),
        );
        let signal = |port: &str| if port == CLOCK { port.into() } else { kernel.shell_port(port) };
        section.instances.push(instance.connect_all(own_ports, signal));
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
    let launches: Vec<_> =
        design.kernels.iter().map(|kernel| Launch::new(kernel, &mut names)).collect();
    if let Some(csr) = &design.csr {
        sections.push(register_section(design, csr, &launches, &mut names));
        files.extend([
            front_end::module(design, csr),
            registers::module(design, csr, &launches, &mut library),
        ]);
    }
    sections.extend(launches.iter().map(|launch| launch.section(&mut names, &mut library)));
    sections.extend(
        design
            .pipes
            .iter()
            .filter_map(|pipe| pipes::section(design, pipe, &mut names, &mut library)),
    );

    let about = "The shell without its kernels. Each kernel port but the clock appears here as k_<kernel>_<port>.";
    files.extend(library.files());
    files.push(netlist(
        &Header::new(design, design.shell_name(), about),
        &ports,
        sections,
        unused_inputs(design),
    ));
    files
}

/// A shell that is only wires needs no clock, and no reset unless a kernel does.
fn unused_inputs(design: &Design) -> Vec<String> {
    let is_clocked = design.csr.is_some()
        || design.kernels.iter().any(|kernel| kernel.control != Control::Autorun)
        || design
            .pipes
            .iter()
            .any(|pipe| pipe.storage() != Storage::None || pipe.to.ready_latency() > 0);
    match (is_clocked, design.kernels.is_empty()) {
        (true, _) => Vec::new(),
        (false, false) => vec![CLOCK.into()],
        (false, true) => vec![CLOCK.into(), RESET.into()],
    }
}

fn register_section(
    design: &Design,
    csr: &Csr,
    launches: &[Launch<'_>],
    names: &mut Names,
) -> Section {
    let mut section = Section::new(&format!("The registers, behind their {} agent.", csr.bus), "");
    let mut agent = Instance::clocked(front_end::module_name(design, csr), names.fresh("agent"))
        .connect_all(csr.roles().ports, |role| csr.signal(role));
    let mut core = Instance::clocked(registers::module_name(design), names.fresh("registers"));
    for port in registers::inner_bus(csr) {
        let wire = section.wire(names.fresh(&port.name), port.bits);
        agent = agent.connect(&port.name, &wire);
        core = core.connect(port.name, wire);
    }
    if design.has_interrupt() {
        core = core.connect(registers::INTERRUPT, INTERRUPT);
    }
    for launch in launches {
        for port in launch.wires_from_core() {
            section.wire(port.name, port.bits);
        }
        core = core.connect_all(registers::kernel_ports(design, launch).ports, str::to_owned);
    }
    section.instances.extend([agent, core]);
    section
}
