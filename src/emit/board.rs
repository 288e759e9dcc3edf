//! A board's kernel interface, which stands between the front end and the register core, and its ROM.

use std::collections::HashSet;
use std::ops::Range;

use askama::Template;
use strum::VariantArray;

use super::RtlModule;
use super::parts::{Header, PortList, SectionText, Unused, declaration};
use crate::board::{ID, REGISTER_SPAN, SEGMENT, SOFTWARE_RESET, WINDOW, WINDOW_BYTES};
use crate::design::board::Board;
use crate::design::domain::SOFT_RESET;
use crate::design::expr::{Expr, Signal};
use crate::design::netlist::{Instance, Section};
use crate::design::ports::{self, CLOCK, Direction, Group, Port};
use crate::design::protocol::{InnerBus, InnerBusRole, PAUSE_RULE};
use crate::design::registers::Space;
use crate::design::shell::memory::old_writes;
use crate::design::{Csr, Design};

const TO_WINDOW: &str = "to_window";
const TO_ROM: &str = "to_rom";

#[derive(Template)]
#[template(path = "rtl/board.v", escape = "none")]
struct Interface<'a> {
    header: &'a Header,
    ports: PortList,
    is_id: Expr,
    is_reset: Expr,
    is_segment: Expr,
    sections: Vec<SectionText>,
    id: u32,
    own_word: Expr,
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
    address: Expr,
    value: Expr,
    text: String,
}

/// A signal that holds the address of a word.
struct Address {
    signal: Signal,
    word_bytes: u64,
}

impl Address {
    /// The bits that tell apart the words of this many bytes.
    fn within(&self, bytes: u64) -> Expr {
        self.signal.select(0..self.low_bits(bytes))
    }

    /// Whether it lies in a range that is aligned to its size.
    fn is_in(&self, Range { start, end }: Range<u64>) -> Expr {
        let high = self.low_bits(end - start)..self.signal.bits;
        if high.is_empty() {
            return Expr::high();
        }
        let value = Expr::hex(high.len() as u32, start / (end - start));
        self.signal.select(high).equals(value)
    }

    fn is_at(&self, byte: u64) -> Expr {
        Expr::from(&self.signal).equals(Expr::hex(self.signal.bits, byte / self.word_bytes))
    }

    fn low_bits(&self, bytes: u64) -> u32 {
        (bytes / self.word_bytes).ilog2()
    }
}

pub fn modules(design: &Design, board: &Board) -> [RtlModule; 2] {
    let about = format!(
        "The kernel interface of board {}: its ID, software reset, ROM and window onto the registers.",
        board.device.board
    );
    let header = &Header::new(design, design.board_module(), &about);
    let rom_about = "The autodiscovery string, from which Intel's runtime learns of the kernels.";
    let rom_header = &Header::new(design, design.inner_module("rom"), rom_about);
    [
        RtlModule::new(header, &interface(header, &rom_header.name, board, design)),
        RtlModule::new(rom_header, &rom(rom_header, board)),
    ]
}

fn interface<'a>(header: &'a Header, rom: &str, board: &Board, design: &Design) -> Interface<'a> {
    let (csr, bus) = (design.csr.as_ref(), design.front_bus(&board.space));
    let word_bytes = board.space.word_bytes;
    let port = Address { signal: bus.signal(InnerBusRole::Address), word_bytes };
    let behind_bits = Space::reaching(REGISTER_SPAN, board.space.settings).address_bits;
    let behind = Address { signal: Signal::new("register_address", behind_bits), word_bytes };
    let is_behind = |range| Expr::from(Signal::bit(TO_WINDOW)).and(behind.is_in(range));
    let mut sections = Vec::new();
    if csr.is_some() || board.rom.is_long() {
        sections.push(window(&port, &behind));
    }
    let addresses = board.rom.addresses();
    sections.push(match board.rom.is_long() {
        true => rom_section(rom, board, bus, &behind, is_behind(addresses)),
        false => rom_section(rom, board, bus, &port, port.is_in(addresses)),
    });
    if let Some(csr) = csr {
        // A long ROM may lie above the blocks, and yet within their span.
        let misses_rom = board.rom.is_long().then(|| !Expr::from(Signal::bit(TO_ROM)));
        let is_chosen = is_behind(0..csr.span()).and(Expr::or_high(misses_rom));
        sections.push(core_section(design, csr, bus, &behind, is_chosen));
    }
    let data_bits = board.space.data_bits();
    let [writedata, lanes] =
        [InnerBusRole::WriteData, InnerBusRole::ByteEnable].map(|role| bus.signal(role));
    let mut unused = vec![writedata.select(0..12), writedata.select(30..data_bits)];
    unused.extend((data_bits > 32).then(|| lanes.select(4..8)));
    Interface {
        header,
        ports: interface_ports(design, bus),
        is_id: port.is_at(ID),
        is_reset: port.is_at(SOFTWARE_RESET),
        is_segment: port.is_at(SEGMENT),
        sections: sections.iter().map(SectionText::new).collect(),
        id: board.rom.id(),
        own_word: Expr::from(Signal::new("own_word", 32)).zero_extended(data_bits),
        data_bits,
        has_csr: csr.is_some(),
        has_mirror: design.mirror.is_some(),
        guards_writes: design.guards_writes(),
        unused: Unused::new(
            "With no registers behind the window, nothing needs these.",
            if csr.is_none() { &unused } else { &[] },
        ),
    }
}

fn interface_ports(design: &Design, bus: InnerBus) -> PortList {
    let mut groups = vec![
        ports::local_clock_and_reset(design.bus_domain),
        Group::new("From the front end.", bus.access_ports().map(Port::flipped).collect()),
        Group::new(PAUSE_RULE, bus.pause_port().into_iter().map(Port::flipped).collect()),
        Group::new(
            "Low while resetn is, and during a software reset.",
            vec![Port::new(SOFT_RESET, Direction::Output, 1)],
        ),
    ];
    groups.extend(design.guards_writes().then(|| {
        let title = "A write from before a software reset has yet to reach its memory.";
        Group::new(title, vec![Port::of(old_writes(), Direction::Input)])
    }));
    let to_core = design.csr.iter().map(|csr| design.window_bus(csr).ports().collect());
    groups.extend(to_core.map(|ports| Group::new("To the registers.", ports)));
    PortList::new(&groups, &HashSet::new())
}

fn window(port: &Address, behind: &Address) -> Section {
    let title = format!("The window, at bytes {:#x} to {:#x}.", WINDOW.start, WINDOW.end - 1);
    let mut section = Section::new(title);
    section.define(TO_WINDOW, port.is_in(WINDOW));
    let offset = port.within(WINDOW_BYTES);
    let segment = Signal::new("segment", behind.signal.bits - offset.bits());
    section.define(&behind.signal.name, Expr::concat([offset, segment.into()]));
    section
}

fn rom_section(
    module: &str,
    board: &Board,
    bus: InnerBus,
    address: &Address,
    is_chosen: Expr,
) -> Section {
    let Range { start, end } = board.rom.addresses();
    let place =
        if board.rom.is_long() { "behind the window at register address" } else { "at byte" };
    let mut section = Section::new(format!("The ROM, {place} {start:#x}."));
    section.define(TO_ROM, is_chosen);
    let data = section.wire(Signal::new("rom_readdata", bus.data_bits));
    let instance = Instance::new(module.into(), "rom")
        .connect(CLOCK, Signal::bit(CLOCK))
        .connect("read", bus.signal(InnerBusRole::Read))
        .connect("address", address.within(end - start));
    section.instances.push(instance.connect("readdata", data));
    section
}

fn core_section(
    design: &Design,
    csr: &Csr,
    bus: InnerBus,
    behind: &Address,
    is_chosen: Expr,
) -> Section {
    let mut section = Section::new("The registers. No other segment is an alias of theirs.");
    let to_csr = section.define("to_csr", is_chosen);
    for &role in InnerBusRole::VARIANTS {
        let value = match role {
            InnerBusRole::Address => behind.within(csr.span()),
            InnerBusRole::Read | InnerBusRole::Write => Expr::from(bus.signal(role)).and(&to_csr),
            InnerBusRole::WriteData | InnerBusRole::ByteEnable => bus.signal(role).into(),
            InnerBusRole::ReadData | InnerBusRole::Pause => continue,
        };
        section.assign(design.window_bus(csr).signal(role), value);
    }
    section
}

fn rom<'a>(header: &'a Header, board: &Board) -> Rom<'a> {
    let (image, data_bits) = (board.rom.image(), board.space.data_bits());
    let address_bits = Space::reaching(image.len() as u64, board.space.settings).address_bits;
    let words = (0u64..).zip(image.chunks(board.space.word_bytes as usize));
    let words = words.filter(|(_, bytes)| bytes[0] != 0).map(|(address, bytes)| RomWord {
        address: Expr::hex(address_bits, address),
        value: Expr::hex(
            data_bits,
            bytes.iter().rfold(0u64, |word, &byte| word << 8 | u64::from(byte)),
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
