//! The thin modules that turn an outside bus into the one that the register core speaks.

use std::collections::HashSet;

use askama::Template;

use super::RtlModule;
use super::parts::{Header, PortList, Unused, bit_range};
use super::registers::{PAUSE_RULE, inner_bus, pause_port};
use crate::Design;
use crate::design::ports::{self, Group, Port};
use crate::design::registers::{Agent, Bus};

#[derive(Template)]
#[template(path = "rtl/avalon_mm.v", escape = "none")]
struct AvalonMm<'a> {
    header: &'a Header,
    ports: PortList,
    /// What lies behind can hold the bus off.
    can_pause: bool,
}

#[derive(Template)]
#[template(path = "rtl/axi4_lite.v", escape = "none")]
struct Axi4Lite<'a> {
    header: &'a Header,
    ports: PortList,
    /// What lies behind can hold the bus off.
    can_pause: bool,
    /// The bits of a byte address that give the word.
    word_bits: String,
    read_lanes: &'static str,
    unused: Unused,
}

pub fn module_name(design: &Design, agent: &Agent) -> String {
    let suffix = match agent.bus {
        Bus::AvalonMm => "avalon_mm",
        Bus::Axi4Lite => "axi4_lite",
    };
    format!("{}_{suffix}", design.shell_name())
}

pub fn module(design: &Design, agent: &Agent) -> RtlModule {
    let header = |about| Header::new(design, module_name(design, agent), about);
    let can_pause = design.can_pause_bus();
    match agent.bus {
        Bus::AvalonMm => {
            let header = &header(match can_pause {
                true => {
                    "The Avalon-MM front end. It takes a command every cycle unless paused, and answers a read two cycles later."
                }
                false => {
                    "The Avalon-MM front end. It takes a command every cycle, and answers a read two cycles later."
                }
            });
            let ports = port_list(agent, can_pause, &["readdatavalid"]);
            RtlModule::new(header, &AvalonMm { header, ports, can_pause })
        }
        Bus::Axi4Lite => {
            let header = &header(
                "The AXI4-Lite front end. It takes a write every two cycles, and a read every three. \
                 No input reaches an output within a cycle.",
            );
            RtlModule::new(header, &axi4_lite(header, agent, can_pause))
        }
    }
}

fn axi4_lite<'a>(header: &'a Header, agent: &Agent, can_pause: bool) -> Axi4Lite<'a> {
    let lane_bits = agent.word_bytes.ilog2();
    // AXI has no byte enables for a read, so the address tells one of the upper half alone.
    let read_lanes = if agent.word_bytes == 8 { "(araddr[2] ? 8'hf0 : 8'hff)" } else { "4'hf" };
    let unused = [
        format!("awaddr{}", bit_range(0..lane_bits)),
        "awprot".into(),
        "araddr[1:0]".into(),
        "arprot".into(),
    ];
    Axi4Lite {
        header,
        ports: port_list(agent, can_pause, &["bvalid", "arready", "rvalid"]),
        can_pause,
        word_bits: bit_range(lane_bits..lane_bits + agent.address_bits),
        read_lanes,
        unused: Unused {
            reason: "The strobes choose the bytes, and nothing is protected.",
            name: "unused_inputs".into(),
            signals: unused.into(),
        },
    }
}

fn port_list(agent: &Agent, can_pause: bool, regs: &[&str]) -> PortList {
    let inner = inner_bus(agent).into_iter().map(Port::flipped);
    let mut groups = vec![
        ports::clock_and_reset(),
        agent.roles(),
        Group::new("To the registers.", inner.collect()),
    ];
    groups.extend(can_pause.then(|| Group::new(PAUSE_RULE, vec![pause_port().flipped()])));
    PortList::new(&groups, &HashSet::from_iter(regs.iter().map(|&name| name.into())))
}
