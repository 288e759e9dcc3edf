//! A board's own registers, and its ROM.

use std::ops::Range;

use super::Regmap;
use super::block::Block;
use super::field::{Access, Effect, Field};
use super::register::Register;
use super::source::{BoardRegister, Owner, Source};
use crate::board::{
    ID, LENGTH_DIGITS, REGISTER_ADDRESS_BITS, Rom, SEGMENT, SOFTWARE_RESET, SPAN, WINDOW,
    WINDOW_BYTES,
};
use crate::design::domain::DomainId;

impl Regmap {
    /// The ROM describes the other blocks, so a board is added after them.
    pub(in crate::design) fn add_board(&mut self, rom: &Rom, domain: DomainId) {
        let register = |kind, address, summary: &str, field: Option<Field>| {
            let fields = Vec::from_iter(field);
            Register::of_fields(Source::Board(kind), address, domain, summary, fields)
        };
        let memory = |kind, Range { start, end }, access, summary: &str| Register {
            bytes: end - start,
            access,
            ..register(kind, start, summary, None)
        };
        let id = Field::constant("id", 0, u32::BITS, rom.id());
        let low = WINDOW_BYTES.ilog2();
        let segment = Field::new("segment", low, REGISTER_ADDRESS_BITS - low, Access::ReadWrite);
        let over = (Field::new("over", 0, 1, Access::ReadWrite).volatile())
            .with(Effect::WriteClears)
            .resetting_to(1u8);
        let locates = "It tells Intel's runtime where the ROM is.";
        let places = "The register address at which the window starts.";
        let resets = "A write resets control, pipes, globals and kernels, and keeps the segment, \
                      arguments and work sizes. A read gives 1 once that is over, and no earlier \
                      write can still reach a memory.";
        let shows = "It shows the register addresses that start at the segment.";
        let mut registers = vec![
            register(BoardRegister::Id, ID, locates, Some(id)),
            register(BoardRegister::Segment, SEGMENT, places, Some(segment)),
            register(BoardRegister::SoftwareReset, SOFTWARE_RESET, resets, Some(over)),
            memory(BoardRegister::Window, WINDOW, Access::ReadWrite, shows),
        ];
        let image = memory(BoardRegister::Rom, rom.addresses(), Access::Read, &rom_summary(rom));
        if rom.is_long() {
            self.push(Block::fixed(Owner::Rom, image.address, image.bytes, vec![image]));
        } else {
            registers.push(image);
        }
        self.interface = Some(Block::fixed(Owner::Interface, 0, SPAN, registers));
    }

    /// The registers of a board's kernel interface, and its ROM wherever that lies.
    pub fn board_registers(&self) -> impl Iterator<Item = (BoardRegister, &Register)> {
        self.registers().filter_map(|register| {
            let Source::Board(kind) = register.source else { return None };
            Some((kind, register))
        })
    }
}

fn rom_summary(rom: &Rom) -> String {
    let mut summary = format!("The autodiscovery string, of {} characters.", rom.text.len());
    if rom.is_long() {
        summary += &format!(" The last {LENGTH_DIGITS} bytes give that length in hex digits.");
    }
    summary
}
