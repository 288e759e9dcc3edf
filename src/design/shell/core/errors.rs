//! Tells the front end of an access that touches no register, or a write that touches no writable byte.

use std::collections::BTreeMap;

use super::builder::CoreBuilder;
use super::parts::{Part, Table};
use crate::design::expr::{Expr, Signal};
use crate::design::netlist::Section;
use crate::design::protocol::InnerBusRole;
use crate::design::regmap::Register;

impl CoreBuilder<'_, '_> {
    pub(super) fn errors(&mut self) {
        let present = self.lanes(
            "register_lanes",
            "The bytes of each word that belong to a register.",
            |_| true,
        );
        let writable =
            self.lanes("writable_lanes", "Those that the host can write.", |it| it.access.writes());
        let [write, byteenable, error] =
            [InnerBusRole::Write, InnerBusRole::ByteEnable, InnerBusRole::Error]
                .map(|role| self.bus.signal(role));
        let mut section =
            Section::new("An access is an error unless it touches one of those bytes.");
        let touched = Expr::from(write).choose(writable, present).bit_and(byteenable);
        section.assign(error, !touched.any_bit());
        self.parts.push(Part::Section(section));
    }

    /// Adds a table of the bytes in each word that belong to the chosen registers.
    fn lanes(
        &mut self,
        name: &str,
        title: &'static str,
        is_chosen: fn(&Register) -> bool,
    ) -> Signal {
        let (mut words, word_bytes) = (BTreeMap::new(), self.space.word_bytes);
        let registers = self.design.regmap.registers().filter(|register| is_chosen(register));
        for byte in registers.flat_map(|register| register.address..register.end()) {
            *words.entry(byte / word_bytes).or_default() |= 1 << (byte % word_bytes);
        }
        let output = self.names.fresh_signal(name, word_bytes as u32);
        let address = self.bus.signal(InnerBusRole::Address);
        self.parts.push(Part::Table(Table::new(title, address, output.clone(), words)));
        output
    }
}
