//! A board's kernel interface, which stands between the front end and the register core, and its ROM.

use std::collections::HashSet;
use std::ops::Range;

use askama::Template;

use super::RtlModule;
use super::parts::{Header, PortList, Unused};
use crate::Design;
use crate::board::{ID, REGISTER_SPAN, SEGMENT, SOFTWARE_RESET, WINDOW};
use crate::design::board::Board;
use crate::design::domain::SOFT_RESET;
use crate::design::expr::{Expr, Signal};
use crate::design::ports::{self, CLOCK, Direction, Group, Port};
use crate::design::protocol::{InnerBus, InnerBusRole, PAUSE_RULE};
use crate::design::shell::memory::old_writes;

#[derive(Template)]
#[template(path = "rtl/board.v", escape = "none")]
struct Interface<'a> {
    header: &'a Header,
    ports: PortList,
    id: u32,
    id_register: Region,
    segment: Region,
    reset: Region,
    /// Left out if nothing lies behind it.
    window: Option<Region>,
    register_address_bits: u32,
    rom: Region,
    rom_module: &'a str,
    is_rom_in_window: bool,
    csr: Option<Region>,
    data_bits: u32,
    has_mirror: bool,
    guards_writes: bool,
    unused: Unused,
}

#[derive(Template)]
#[template(path = "rtl/rom.v", escape = "none")]
struct Rom<'a> {
    header: &'a Header,
    ports: PortList,
    address_bits: u32,
    words: Vec<RomWord>,
    data_bits: u32,
}

struct RomWord {
    address: Expr,
    value: Expr,
    text: String,
}

/// A register or block that the board decodes. It is aligned to its size, a power of two.
struct Region {
    /// The localparam that holds `first_word`.
    constant: Signal,
    first_word: Expr,
    bytes: Range<u64>,
    /// The signal that addresses it, in words.
    address: Signal,
    /// How many low bits of that signal choose a word inside it.
    offset_bits: u32,
}

impl Region {
    fn new(name: &str, bytes: Range<u64>, address: &Signal, word_bytes: u64) -> Self {
        Self {
            constant: Signal::new(name, address.bits),
            first_word: Expr::hex(address.bits, bytes.start / word_bytes),
            offset_bits: ((bytes.end - bytes.start) / word_bytes).ilog2(),
            address: address.clone(),
            bytes,
        }
    }

    /// Whether it covers every address, and so needs no decoding.
    fn is_everything(&self) -> bool {
        self.offset_bits == self.address.bits
    }

    fn is_addressed(&self) -> Expr {
        let high_bits = self.offset_bits..self.address.bits;
        self.address.select(high_bits.clone()).equals(self.constant.select(high_bits))
    }

    fn offset(&self) -> Expr {
        self.address.select(0..self.offset_bits)
    }
}

impl Interface<'_> {
    /// The regions that need a localparam, in groups that each have a comment.
    fn address_maps(&self) -> Vec<(&'static str, Vec<&Region>)> {
        let mut on_bus = vec![&self.id_register, &self.segment, &self.reset];
        on_bus.extend(&self.window);
        let mut in_window = Vec::from_iter(self.csr.iter().filter(|csr| !csr.is_everything()));
        let with_rom = if self.is_rom_in_window { &mut in_window } else { &mut on_bus };
        with_rom.push(&self.rom);
        let mut maps = vec![("Word addresses on the bus.", on_bus)];
        if !in_window.is_empty() {
            maps.push(("Word addresses behind the window, as in register_address.", in_window));
        }
        maps
    }
}

pub fn modules(design: &Design, board: &Board) -> [RtlModule; 2] {
    let about = format!(
        "The kernel interface of board {}: its ID, software reset, ROM and window onto the registers.",
        board.device.board
    );
    let header = &Header::new(design, design.board_module(), &about);
    let rom_about =
        "The autodiscovery string, from which Intel's runtime learns which kernels there are.";
    let rom_header = &Header::new(design, design.inner_module("rom"), rom_about);
    [
        RtlModule::new(header, &interface(header, &rom_header.name, board, design)),
        RtlModule::new(rom_header, &rom(rom_header, board)),
    ]
}

fn interface<'a>(
    header: &'a Header,
    rom: &'a str,
    board: &Board,
    design: &Design,
) -> Interface<'a> {
    let (csr, bus) = (design.csr.as_ref(), design.front_bus(&board.space));
    let word_bytes = board.space.word_bytes;
    let bus_address = bus.signal(InnerBusRole::Address);
    let register_address_bits = board.space.resized(REGISTER_SPAN).address_bits;
    let register_address = Signal::new("register_address", register_address_bits);
    let on_bus = |name, bytes| Region::new(name, bytes, &bus_address, word_bytes);
    let in_window = |name, bytes| Region::new(name, bytes, &register_address, word_bytes);
    let register = |name, byte| on_bus(name, byte..byte + word_bytes);
    let is_rom_in_window = board.rom.is_long();
    let data_bits = board.space.data_bits();
    let [writedata, lanes] =
        [InnerBusRole::WriteData, InnerBusRole::ByteEnable].map(|role| bus.signal(role));
    let mut unused = vec![writedata.select(0..12), writedata.select(30..data_bits)];
    unused.extend((data_bits > 32).then(|| lanes.select(4..8)));
    Interface {
        header,
        ports: interface_ports(design, bus),
        id: board.rom.id(),
        id_register: register("ID_ADDRESS", ID),
        segment: register("SEGMENT_ADDRESS", SEGMENT),
        reset: register("RESET_ADDRESS", SOFTWARE_RESET),
        window: (csr.is_some() || is_rom_in_window).then(|| on_bus("WINDOW_ADDRESS", WINDOW)),
        register_address_bits,
        rom: match is_rom_in_window {
            true => in_window("ROM_ADDRESS", board.rom.addresses()),
            false => on_bus("ROM_ADDRESS", board.rom.addresses()),
        },
        rom_module: rom,
        is_rom_in_window,
        csr: csr.map(|csr| in_window("CSR_ADDRESS", 0..csr.space.span())),
        data_bits,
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
            "Low during a software reset. It comes straight from a flip-flop.",
            vec![Port::new(SOFT_RESET, Direction::Output, 1)],
        ),
    ];
    groups.extend(design.guards_writes().then(|| {
        let title = "A write from before a software reset has not reached its memory yet.";
        Group::new(title, vec![Port::of(old_writes(), Direction::Input)])
    }));
    let to_core = design.csr.iter().map(|csr| design.window_bus(csr).ports().collect());
    groups.extend(to_core.map(|ports| Group::new("To the registers.", ports)));
    PortList::new(&groups, &HashSet::new())
}

fn rom<'a>(header: &'a Header, board: &Board) -> Rom<'a> {
    let (image, data_bits) = (board.rom.image(), board.space.data_bits());
    let address_bits = board.space.resized(image.len() as u64).address_bits;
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
    Rom { header, ports, address_bits, words: words.collect(), data_bits }
}
