//! A board's kernel interface, which stands between the front end and the register core, and its ROM.

use std::collections::HashSet;
use std::ops::Range;

use askama::Template;

use super::RtlModule;
use super::parts::{
    Header, Instance, PortList, Section, Unused, bit_range, conjunction, declaration, hex_literal,
    select, zero_extended,
};
use super::registers::{PAUSE_RULE, inner_bus, mirror_pause, pause_port};
use crate::board::{ID, REGISTER_SPAN, SEGMENT, SOFTWARE_RESET, WINDOW, WINDOW_BYTES};
use crate::design::board::Board;
use crate::design::ports::{self, CLOCK, Direction, Group, OLD_WRITES, Port, SOFT_RESET};
use crate::design::registers::Space;
use crate::design::{Csr, Design};

#[derive(Template)]
#[template(path = "rtl/board.v", escape = "none")]
struct Interface<'a> {
    header: &'a Header,
    ports: PortList,
    is_id: String,
    is_reset: String,
    is_segment: String,
    sections: Vec<Section>,
    id: u32,
    own_word: String,
    data_bits: u32,
    has_csr: bool,
    has_mirror: bool,
    guards_writes: bool,
    unused: Unused,
}

#[derive(Template)]
#[template(path = "rtl/rom.v", escape = "none")]
struct Rom<'a> {
    header: &'a Header,
    ports: PortList,
    /// The declaration of the registered address. Registering the data instead would do as well, but
    /// leaves Yosys 0.23 warning of undriven wires.
    held: String,
    words: Vec<RomWord>,
    data_bits: u32,
}

struct RomWord {
    address: String,
    value: String,
    text: String,
}

/// A signal that holds the address of a word.
struct Address {
    signal: &'static str,
    space: Space,
}

impl Address {
    /// The bits that tell apart the words of this many bytes.
    fn within(&self, bytes: u64) -> String {
        select(self.signal, self.space.address_bits, 0..self.low_bits(bytes))
    }

    /// Whether it lies in a range that is aligned to its size. `None` if it always does.
    fn is_in(&self, Range { start, end }: Range<u64>) -> Option<String> {
        let high = self.low_bits(end - start)..self.space.address_bits;
        let value = hex_literal(high.len() as u32, start / (end - start));
        (!high.is_empty()).then(|| format!("{}{} == {value}", self.signal, bit_range(high)))
    }

    fn is_at(&self, byte: u64) -> String {
        let word = hex_literal(self.space.address_bits, byte / self.space.word_bytes);
        format!("{} == {word}", self.signal)
    }

    fn low_bits(&self, bytes: u64) -> u32 {
        (bytes / self.space.word_bytes).ilog2()
    }
}

pub fn module_name(design: &Design) -> String {
    format!("{}_board", design.shell_name())
}

/// The inner bus as the board hands it on to the register core.
pub fn core_bus(design: &Design, csr: &Csr) -> impl Iterator<Item = Port> + use<> {
    let renamed = |port: Port| Port { name: port.name.replace("bus_", "csr_"), ..port.flipped() };
    inner_bus(csr).into_iter().chain(mirror_pause(design)).map(renamed)
}

pub fn modules(design: &Design, board: &Board) -> [RtlModule; 2] {
    let about = format!(
        "The kernel interface of board {}: its ID, software reset, ROM and window onto the registers.",
        board.device.board
    );
    let header = &Header::new(design, module_name(design), &about);
    let rom_about = "The autodiscovery string, from which Intel's runtime learns of the kernels.";
    let rom_header = &Header::new(design, format!("{}_rom", design.shell_name()), rom_about);
    [
        RtlModule::new(header, &interface(header, &rom_header.name, board, design)),
        RtlModule::new(rom_header, &rom(rom_header, board)),
    ]
}

fn interface<'a>(header: &'a Header, rom: &str, board: &Board, design: &Design) -> Interface<'a> {
    let csr = design.csr.as_ref();
    let port = Address { signal: "bus_address", space: board.space };
    let behind = Address {
        signal: "register_address",
        space: Space::reaching(REGISTER_SPAN, board.space.settings),
    };
    let is_behind = |range| {
        conjunction(&Vec::from_iter(["to_window".into()].into_iter().chain(behind.is_in(range))))
    };
    let mut sections = Vec::new();
    if csr.is_some() || board.rom.is_long() {
        sections.push(window(&port, &behind));
    }
    let addresses = board.rom.addresses();
    sections.push(match board.rom.is_long() {
        true => rom_section(rom, board, &behind, is_behind(addresses)),
        false => rom_section(rom, board, &port, conjunction(port.is_in(addresses).as_slice())),
    });
    if let Some(csr) = csr {
        // A long ROM may lie above the blocks, and yet within their span.
        let beside_rom = if board.rom.is_long() { " && !to_rom" } else { "" };
        sections.push(core_section(csr, &behind, is_behind(0..csr.span()) + beside_rom));
    }
    let data_bits = board.space.data_bits();
    let mut unused = vec!["bus_writedata[11:0]".into()];
    unused.push(select("bus_writedata", data_bits, 30..data_bits));
    unused.extend((data_bits > 32).then(|| "bus_byteenable[7:4]".into()));
    Interface {
        header,
        ports: interface_ports(board, design),
        is_id: port.is_at(ID),
        is_reset: port.is_at(SOFTWARE_RESET),
        is_segment: port.is_at(SEGMENT),
        sections,
        id: board.rom.id(),
        own_word: zero_extended("own_word", 32, data_bits),
        data_bits,
        has_csr: csr.is_some(),
        has_mirror: design.mirror.is_some(),
        guards_writes: design.guards_writes(),
        unused: Unused {
            reason: "With no registers behind the window, nothing needs these.",
            name: "unused_inputs".into(),
            signals: if csr.is_none() { unused } else { Vec::new() },
        },
    }
}

fn interface_ports(board: &Board, design: &Design) -> PortList {
    let mut groups = vec![
        ports::clock_and_reset(),
        Group::new("From the front end.", inner_bus(&board.space)),
        Group::new(PAUSE_RULE, vec![pause_port()]),
        Group::new(
            "Low while resetn is, and during a software reset.",
            vec![Port::new(SOFT_RESET, Direction::Output, 1)],
        ),
    ];
    groups.extend(design.guards_writes().then(|| {
        let title = "A write from before a software reset has yet to reach its memory.";
        Group::new(title, vec![Port::new(OLD_WRITES, Direction::Input, 1)])
    }));
    let to_core = design.csr.iter().map(|csr| core_bus(design, csr).collect());
    groups.extend(to_core.map(|ports| Group::new("To the registers.", ports)));
    PortList::new(&groups, &HashSet::new())
}

fn window(port: &Address, behind: &Address) -> Section {
    let title = format!("The window, at bytes {:#x} to {:#x}.", WINDOW.start, WINDOW.end - 1);
    let mut section = Section::new(&title, "");
    section.define("to_window", 1, conjunction(port.is_in(WINDOW).as_slice()));
    let address = format!("{{segment, {}}}", port.within(WINDOW_BYTES));
    section.define(behind.signal, behind.space.address_bits, address);
    section
}

fn rom_section(module: &str, board: &Board, address: &Address, is_chosen: String) -> Section {
    let Range { start, end } = board.rom.addresses();
    let place =
        if board.rom.is_long() { "behind the window at register address" } else { "at byte" };
    let mut section = Section::new(&format!("The ROM, {place} {start:#x}."), "");
    section.define("to_rom", 1, is_chosen);
    let data = section.wire("rom_readdata".into(), board.space.data_bits());
    let instance = Instance::new(module.into(), "rom".into())
        .connect(CLOCK, CLOCK)
        .connect("read", "bus_read")
        .connect("address", address.within(end - start));
    section.instances.push(instance.connect("readdata", data));
    section
}

fn core_section(csr: &Csr, behind: &Address, is_chosen: String) -> Section {
    let mut section = Section::new("The registers. No other segment is an alias of theirs.", "");
    section.define("to_csr", 1, is_chosen);
    let assigns = [
        ("csr_address", behind.within(csr.span())),
        ("csr_read", "bus_read && to_csr".into()),
        ("csr_write", "bus_write && to_csr".into()),
        ("csr_writedata", "bus_writedata".into()),
        ("csr_byteenable", "bus_byteenable".into()),
    ];
    section.assigns.extend(assigns.map(|(target, value)| (target.into(), value)));
    section
}

fn rom<'a>(header: &'a Header, board: &Board) -> Rom<'a> {
    let (image, data_bits) = (board.rom.image(), board.space.data_bits());
    let address_bits = Space::reaching(image.len() as u64, board.space.settings).address_bits;
    let words = (0..).zip(image.chunks(board.space.word_bytes as usize));
    let words = words.filter(|(_, bytes)| bytes[0] != 0).map(|(address, bytes)| RomWord {
        address: hex_literal(address_bits, address),
        value: hex_literal(
            data_bits,
            bytes.iter().rfold(0, |word, &byte| word << 8 | u64::from(byte)),
        ),
        text: String::from_utf8_lossy(bytes).trim_end_matches('\0').into(),
    });
    let ports = vec![
        Port::new(CLOCK, Direction::Input, 1),
        Port::new("read", Direction::Input, 1),
        Port::new("address", Direction::Input, address_bits),
        Port::new("readdata", Direction::Output, data_bits),
    ];
    let title =
        "The address counts words. Data comes in the cycle after a read, and holds until the next.";
    let ports = PortList::new(&[Group::new(title, ports)], &HashSet::from(["readdata".into()]));
    Rom {
        header,
        ports,
        held: declaration("reg", address_bits, "held"),
        words: words.collect(),
        data_bits,
    }
}
