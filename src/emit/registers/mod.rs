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
use super::parts::{Header, PortList, Unused};
use crate::design::domain::Domain;
use crate::design::library::Library;
use crate::design::namespace::Names;
use crate::design::ports::{self, Direction, Group, Port};
use crate::design::protocol::PAUSE_RULE;
use crate::design::shell::launch::Launch;
use crate::design::shell::{Shell, core_ports};
use crate::design::{Control, Csr, Design};
use decoder::{Decoder, DecoderWires};
pub use mirror::MIRROR;
use reads::{ReadLogic, Reads};

const PAUSE: &str = "bus_pause";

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
    domain: &'a Domain,
    decoder: Decoder<'a>,
    reads: Reads<'a>,
    names: Names,
    ports: HashSet<String>,
    reg_ports: HashSet<String>,
    parts: Vec<Box<dyn Display>>,
    done_bits: Vec<String>,
    unused: Vec<String>,
}

pub fn module(
    design: &Design,
    csr: &Csr,
    shell: &Shell<'_>,
    library: &mut Library<'_>,
) -> (RtlModule, Names) {
    let launches = &Vec::from_iter(shell.kernels.iter().map(|parts| &parts.launch));
    let groups = port_groups(design, csr, launches);
    let about = format!("The registers, in version {} of Intel's CSR layout.", csr.version.number);
    let header = &Header::new(design, design.core_module(), &about);
    let mut core = Core {
        csr,
        reset: if design.board.is_some() { "inner_resetn" } else { "resetn" },
        domain: design.domain(design.bus_domain),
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

fn port_groups(design: &Design, csr: &Csr, launches: &[&Launch<'_>]) -> Vec<Group> {
    let interrupt =
        design.has_interrupt().then(|| Port::new(core_ports::INTERRUPT, Direction::Output, 1));
    let mut groups = vec![
        ports::local_clock_and_reset(design.bus_domain),
        Group::new(
            "It resets all but the arguments and work sizes.",
            core_ports::inner_reset(design).into_iter().collect(),
        ),
        Group::new(
            "A write takes effect at the next edge. A read's data comes two cycles later, and then holds.",
            design.core_bus(csr).access_ports().map(Port::flipped).collect(),
        ),
        Group::new(
            PAUSE_RULE,
            design.core_bus(csr).pause_port().into_iter().map(Port::flipped).collect(),
        ),
        Group::new("The done bit of some kernel is set.", interrupt.into_iter().collect()),
    ];
    groups.extend(launches.iter().map(|launch| core_ports::of_kernel(design, launch)));
    groups.extend(design.csr_ends().map(|end| core_ports::of_pipe(&end)));
    groups.retain(|group| !group.ports.is_empty());
    groups
}

impl Core<'_> {
    fn blocks(&mut self, design: &Design, launches: &[&Launch<'_>], library: &mut Library<'_>) {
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
