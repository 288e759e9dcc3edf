//! The register core: every block, behind the inner bus.

mod control;
mod decoder;
mod mirror;
mod pipes;
mod reads;
mod stored;
mod wide;

use std::collections::HashSet;
use std::fmt::Display;

use askama::Template;

use super::RtlModule;
use super::launch::Launch;
use super::library::Library;
use super::parts::{Header, PortList, Unused};
use crate::design::end::CsrEnd;
use crate::design::ports::{self, Direction, Group, Port, SOFT_RESET};
use crate::design::registers::Space;
use crate::design::wires::Names;
use crate::design::{Control, Csr, Design};
use decoder::{Decoder, DecoderWires};
pub use mirror::MIRROR;
use reads::{ReadLogic, Reads};

pub const INTERRUPT: &str = "irq";
/// To the front end, from a board or from a core that clears its RAM.
const PAUSE: &str = "bus_pause";
pub const PAUSE_RULE: &str = "High if no access may come in the next cycle.";

#[derive(Template)]
#[template(path = "rtl/registers.v", escape = "none")]
struct Registers<'a> {
    header: &'a Header,
    ports: PortList,
    decoder: DecoderWires,
    parts: Vec<Box<dyn Display>>,
    done_bits: Vec<String>,
    reads: ReadLogic,
    unused: Unused,
}

/// What the blocks share, gathered as each is built.
struct Core<'a> {
    csr: &'a Csr,
    /// Of all but the arguments and work sizes.
    reset: &'static str,
    decoder: Decoder<'a>,
    reads: Reads<'a>,
    names: Names,
    ports: HashSet<String>,
    reg_ports: HashSet<String>,
    parts: Vec<Box<dyn Display>>,
    done_bits: Vec<String>,
    unused: Vec<String>,
}

pub fn module_name(design: &Design) -> String {
    format!("{}_registers", design.shell_name())
}

/// The bus that every front end speaks, as the core sees it.
pub fn inner_bus(csr: &Space) -> Vec<Port> {
    use Direction::{Input, Output};
    vec![
        Port::new("bus_address", Input, csr.address_bits),
        Port::new("bus_read", Input, 1),
        Port::new("bus_readdata", Output, csr.data_bits()),
        Port::new("bus_write", Input, 1),
        Port::new("bus_writedata", Input, csr.data_bits()),
        Port::new("bus_byteenable", Input, csr.word_bytes as u32),
    ]
}

pub fn pause_port() -> Port {
    Port::new(PAUSE, Direction::Output, 1)
}

/// The core has this port if it has a RAM to clear.
pub fn mirror_pause(design: &Design) -> Option<Port> {
    design.mirror.as_ref().map(|_| pause_port())
}

/// The core's ports for one kernel. Each has the name of the shell's signal that it connects to.
pub fn kernel_ports(design: &Design, launch: &Launch<'_>) -> Group {
    let kernel = launch.kernel;
    let mut served = HashSet::new();
    if kernel.control == Control::Csr {
        served.extend(kernel.run_signals().into_iter().flatten());
    }
    served.extend(
        kernel
            .inputs()
            .filter(|input| input.register.is_some())
            .map(|input| launch.register(input)),
    );
    for used in &kernel.globals {
        let global = &design.globals[used.global];
        let write_ports = global.write_ports().into_iter().filter(|_| used.is_writer);
        served.extend(write_ports.chain([global.port()]).map(|port| kernel.shell_port(&port)));
    }
    let facing = design.kernel_facing_ports(kernel);
    let ports = facing.ports.into_iter().filter(|port| served.contains(&port.name));
    Group::new(facing.title, ports.chain(launch.core_wires()).collect())
}

/// The core's ports for one end of a pipe, likewise named.
pub fn pipe_ports(CsrEnd { pipe, end, .. }: &CsrEnd<'_>) -> Group {
    let ports = pipe.inner_stream(end.side, &end.prefix).into_iter().map(Port::flipped);
    Group::new(format!("Pipe {}.", pipe.name), ports.collect())
}

/// On a board, the core has this port if it holds more than arguments and work sizes.
pub fn soft_reset(design: &Design) -> Option<Port> {
    let has_state =
        design.has_interrupt() || !design.globals.is_empty() || design.csr_ends().next().is_some();
    (design.board.is_some() && has_state).then(|| Port::new(SOFT_RESET, Direction::Input, 1))
}

pub fn module(
    design: &Design,
    csr: &Csr,
    launches: &[Launch<'_>],
    library: &mut Library<'_>,
) -> (RtlModule, Names) {
    let groups = port_groups(design, csr, launches);
    let about = format!("The registers, in version {} of Intel's CSR layout.", csr.version.number);
    let header = &Header::new(design, module_name(design), &about);
    let mut core = Core {
        csr,
        reset: design.inner_reset(),
        decoder: Decoder::new(csr),
        reads: Reads::new(csr, design.mirror.as_ref()),
        names: Names::new(&header.name, &groups),
        ports: groups.iter().flat_map(|group| &group.ports).map(|port| port.name.clone()).collect(),
        reg_ports: HashSet::from(["bus_readdata".into()]),
        parts: Vec::new(),
        done_bits: Vec::new(),
        unused: Vec::new(),
    };
    core.blocks(design, launches, library);
    let registers = Registers {
        header,
        ports: PortList::new(&groups, &core.reg_ports),
        decoder: core.decoder.wires(),
        parts: core.parts,
        done_bits: core.done_bits,
        reads: core.reads.logic(&core.decoder),
        unused: Unused {
            reason: "No register needs these.",
            signals: [core.decoder.unused_signals(), core.unused].concat(),
            name: core.names.fresh("unused_inputs"),
        },
    };
    (RtlModule::new(header, &registers), core.names)
}

fn port_groups(design: &Design, csr: &Csr, launches: &[Launch<'_>]) -> Vec<Group> {
    let interrupt = design.has_interrupt().then(|| Port::new(INTERRUPT, Direction::Output, 1));
    let mut groups = vec![
        ports::clock_and_reset(),
        Group::new(
            "It resets all but the arguments and work sizes.",
            soft_reset(design).into_iter().collect(),
        ),
        Group::new(
            "A write takes effect at the next edge. A read's data comes two cycles later, and then holds.",
            inner_bus(csr),
        ),
        Group::new(PAUSE_RULE, mirror_pause(design).into_iter().collect()),
        Group::new("The done bit of some kernel is set.", interrupt.into_iter().collect()),
    ];
    groups.extend(launches.iter().map(|launch| kernel_ports(design, launch)));
    groups.extend(design.csr_ends().map(|end| pipe_ports(&end)));
    groups.retain(|group| !group.ports.is_empty());
    groups
}

impl Core<'_> {
    fn blocks(&mut self, design: &Design, launches: &[Launch<'_>], library: &mut Library<'_>) {
        // A driver looks for the version there, wherever the blocks are.
        if !design.blocks().any(|block| block.base == 0) {
            self.version_word(0);
        }
        for launch in launches {
            let Some(block) = launch.kernel.block else { continue };
            match (launch.kernel.control, launch.kernel.run_signals()) {
                (Control::Csr, Some(run)) => self.control(launch, block.base, run, library),
                _ => self.version_word(block.base),
            }
            self.inputs(launch);
            design.csr_ends_of(launch.kernel).for_each(|end| self.pipe(&end));
        }
        if let Some(block) = self.csr.shared_block {
            self.version_word(block.base);
            design.globals.iter().for_each(|global| self.global(design, global));
            design.shared_csr_ends().for_each(|end| self.pipe(&end));
        }
        self.layout_id();
        design.mirror.iter().for_each(|mirror| self.mirror(mirror, library));
    }
}
