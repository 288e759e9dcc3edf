//! The thin modules that turn an outside bus into the one that the register core speaks.

use std::collections::HashSet;

use askama::Template;

use super::RtlModule;
use super::parts::{Header, PortList, Unused};
use crate::Design;
use crate::design::bus::{Agent, Bus};
use crate::design::expr::{Expr, Signal};
use crate::design::ports::{self, Group};
use crate::design::protocol::{AxiLiteRole, InnerBus, PAUSE_RULE};

#[derive(Template)]
#[template(path = "rtl/avalon_mm.v", escape = "none")]
struct AvalonMm<'a> {
    header: &'a Header,
    ports: PortList,
    /// The board or the registers can pause the bus.
    can_pause: bool,
    has_errors: bool,
}

#[derive(Template)]
#[template(path = "rtl/axi4_lite.v", escape = "none")]
struct Axi4Lite<'a> {
    header: &'a Header,
    ports: PortList,
    /// The board or the registers can pause the bus.
    can_pause: bool,
    has_errors: bool,
    /// The bits of a byte address that give the word.
    word_bits: String,
    read_lanes: &'static str,
    unused: Unused,
}

pub fn module(design: &Design, agent: &Agent) -> RtlModule {
    let header = |about| Header::new(design, design.front_end_module(agent.space.bus), about);
    let bus = design.front_bus(&agent.space);
    let can_pause = bus.can_pause;
    match agent.space.bus {
        Bus::AvalonMm => {
            let header = &header(match can_pause {
                true => {
                    "The Avalon-MM front end. It takes a command every cycle unless paused, and answers a read two cycles later."
                }
                false => {
                    "The Avalon-MM front end. It takes a command every cycle, and answers a read two cycles later."
                }
            });
            let ports = port_list(agent, bus);
            RtlModule::new(
                header,
                &AvalonMm { header, ports, can_pause, has_errors: bus.has_errors },
            )
        }
        Bus::Axi4Lite => {
            let header = &header(
                "The AXI4-Lite front end. It takes a write every two cycles, and a read every three. \
                 There is no combinational path from an input to an output.",
            );
            RtlModule::new(header, &axi4_lite(header, agent, bus))
        }
    }
}

fn axi4_lite<'a>(header: &'a Header, agent: &Agent, bus: InnerBus) -> Axi4Lite<'a> {
    let lane_bits = agent.space.word_bytes.ilog2();
    let [awaddr, awprot, araddr, arprot] =
        [AxiLiteRole::AwAddr, AxiLiteRole::AwProt, AxiLiteRole::ArAddr, AxiLiteRole::ArProt].map(
            |role| {
                Signal::new(role.info().suffix, role.bits(agent.address_port_bits(), bus.data_bits))
            },
        );
    let unused: [Expr; 4] =
        [awaddr.select(0..lane_bits), awprot.into(), araddr.select(0..2), arprot.into()];
    Axi4Lite {
        header,
        ports: port_list(agent, bus),
        can_pause: bus.can_pause,
        has_errors: bus.has_errors,
        word_bits: format!("[{}:{lane_bits}]", awaddr.bits - 1),
        // AXI has no byte enables for a read, so only the address can ask for the upper half alone.
        read_lanes: if agent.space.word_bytes == 8 {
            "(araddr[2] ? 8'hf0 : 8'hff)"
        } else {
            "4'hf"
        },
        unused: Unused::new(
            "wstrb selects the bytes, so the low address bits are unused. AxPROT is ignored.",
            &unused,
        ),
    }
}

fn port_list(agent: &Agent, bus: InnerBus) -> PortList {
    let mut groups = vec![
        ports::local_clock_and_reset(agent.domain),
        agent.ports(""),
        Group::new("To the registers.", bus.access_ports().collect()),
    ];
    groups.extend(bus.pause_port().map(|pause| Group::new(PAUSE_RULE, vec![pause])));
    PortList::new(&groups, &HashSet::new())
}
