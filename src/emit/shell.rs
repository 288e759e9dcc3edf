//! The two public modules, which only join others together.

use std::collections::HashSet;

use askama::Template;

use super::launch::Launch;
use super::library::Library;
use super::parts::{Header, Instance, PortList, Section, Unused};
use super::{File, RtlModule, board, bus, cluster, front_end, guards, pipes, registers};
use crate::Design;
use crate::design::ports::{CLOCK, Group, RESET, SOFT_RESET, flatten};
use crate::design::wires::Names;

#[derive(Template)]
#[template(path = "rtl/netlist.v", escape = "none")]
struct Netlist<'a> {
    header: &'a Header,
    ports: PortList,
    sections: Vec<Section>,
    unused: Unused,
}

fn netlist(
    header: &Header,
    ports: &[Group],
    sections: Vec<Section>,
    mut unused: Vec<String>,
) -> RtlModule {
    unused.extend(sections.iter().flat_map(|section| section.unused.iter().cloned()));
    let captures = sections.iter().filter_map(|section| section.capture.as_ref());
    let regs: HashSet<_> =
        captures.flat_map(|capture| &capture.copies).map(|(port, _)| port.clone()).collect();
    let unused = Unused {
        reason: "Nothing in this shell needs these.",
        name: "unused_inputs".into(),
        signals: unused,
    };
    RtlModule::new(
        header,
        &Netlist { header, ports: PortList::new(ports, &regs), sections, unused },
    )
}

/// How a simulation's top module differs from the user's.
#[derive(Default)]
pub struct Variant<'a> {
    /// The kernels at these indexes are left for a test bench to play, through ports like the shell's.
    pub absent: &'a [usize],
}

/// `<name>`: the shell and the kernels.
pub fn top(design: &Design, variant: &Variant<'_>) -> File {
    let mut ports = design.shell_ports();
    let mut names = Names::new(&design.name, &ports);
    let shell_ports = ports.iter().flat_map(|group| &group.ports).map(|port| &port.name);
    let shell = Instance::new(design.shell_name(), design.shell_instance())
        .connect_each(shell_ports, str::to_owned);
    let facing_ports = ports.split_off(ports.len() - design.kernels.len());
    let mut sections = Vec::new();
    for (index, (kernel, facing)) in design.kernels.iter().zip(facing_ports).enumerate() {
        if variant.absent.contains(&index) {
            ports.push(facing);
            continue;
        }
        let mut section = Section::new(&facing.title, &facing.description);
        section.declare(facing.ports);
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
    section.instances.push(shell);
    sections.push(section);
    let header =
        Header::new(design, design.name.clone(), "The top module: the kernels inside their shell.");
    netlist(&header, &ports, sections, Vec::new()).file()
}

/// `<name>_shell`, and what its private signals are called.
pub struct Shell<'a> {
    /// The shell itself comes last, after the modules that it instantiates.
    pub modules: Vec<RtlModule>,
    pub names: Names,
    /// Those in the register core.
    pub core_names: Option<Names>,
    /// One for each kernel.
    pub launches: Vec<Launch<'a>>,
}

pub fn shell(design: &Design) -> Shell<'_> {
    let ports = design.shell_ports();
    let mut names = Names::new(&design.shell_name(), &ports);
    names.reserve(&design.watched_wires());
    let mut library = Library::new(design);
    let mut modules = Vec::new();
    let mut sections = Vec::new();
    let launches: Vec<_> =
        design.kernels.iter().map(|kernel| Launch::new(kernel, &mut names)).collect();
    if let Some(agent) = &design.agent() {
        sections.push(bus::section(design, agent, &launches, &mut names));
        modules.push(front_end::module(design, agent));
    }
    modules.extend(design.board.iter().flat_map(|own| board::modules(design, own)));
    let core =
        design.csr.as_ref().map(|csr| registers::module(design, csr, &launches, &mut library));
    let (core_module, core_names) = core.unzip();
    modules.extend(core_module);
    for launch in &launches {
        sections.extend(cluster::section(design, launch, &mut names, &mut library));
        sections.push(launch.section(design, &mut names, &mut library));
    }
    sections.extend(guards::memories(design, &mut names, &mut library));
    sections.extend(
        design
            .pipes
            .iter()
            .filter_map(|pipe| pipes::section(design, pipe, &mut names, &mut library)),
    );
    sections.extend(super::intel::section(design));

    let about = "The shell without its kernels. Each kernel port but the clock appears here as k_<kernel>_<port>.";
    modules.extend(library.modules());
    let unused = unused_inputs(design, &sections);
    modules.push(netlist(
        &Header::new(design, design.shell_name(), about),
        &ports,
        sections,
        unused,
    ));
    Shell { modules, names, core_names, launches }
}

/// A shell that is only wires needs no clock, and no reset unless a kernel does.
fn unused_inputs(design: &Design, sections: &[Section]) -> Vec<String> {
    let is_used =
        |sections: &[Section], signal| sections.iter().any(|section| section.uses(signal));
    let mut unused =
        Vec::from_iter([CLOCK, RESET].into_iter().filter(|input| !is_used(sections, input)));
    // The first section makes this one, and may hand it to the registers.
    let is_soft_reset_unused = design.board.is_some()
        && registers::soft_reset(design).is_none()
        && !is_used(&sections[1..], SOFT_RESET);
    unused.extend(is_soft_reset_unused.then_some(SOFT_RESET));
    unused.into_iter().map(String::from).collect()
}
