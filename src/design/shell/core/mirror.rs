//! The RAM from which many arguments are read back, and the tables that map an address to it.

use super::builder::CoreBuilder;
use super::parts::{Part, Table};
use super::reads::mirror_word;
use crate::design::expr::{Expr, Signal, runs_of_ones};
use crate::design::library::Module;
use crate::design::mirror::{Mirror, MirroredWord};
use crate::design::netlist::Section;
use crate::design::protocol::InnerBusRole;

/// The name of the instance in the core.
pub const MIRROR: &str = "mirror";

impl CoreBuilder<'_, '_> {
    pub(super) fn mirror(&mut self, mirror: &Mirror) {
        let (bus, lane_count) = (self.bus, self.space.word_bytes as u32);
        let address = bus.signal(InnerBusRole::Address);
        let table = |title, output: &Signal, value: fn(&MirroredWord) -> u64| {
            let words = mirror.words.iter().map(|held| (held.word, value(held)));
            Table::new(title, address.clone(), output.clone(), words)
        };
        let lanes = Signal::new("mirror_lanes", lane_count);
        self.parts.push(Part::Table(table(
            "The arguments are read back from a copy in RAM. This table gives the bytes of each word that the RAM holds.",
            &lanes,
            |held| (1 << held.bytes()) - 1,
        )));
        let padding = table(
            "The padding in an argument's last byte must read as 0.",
            &Signal::new("mirror_padding", bus.data_bits),
            |held| !held.bits & u64::MAX >> (u64::BITS - 8 * held.bytes()),
        );
        let mut writedata = Expr::from(bus.signal(InnerBusRole::WriteData));
        if !padding.rows.is_empty() {
            writedata = writedata.bit_and(Expr::from(&padding.output).inverted());
            self.parts.push(Part::Table(padding));
        }

        let mut section = Section::new(format!(
            "No two of those words share a slot. Clearing the RAM stalls the bus for {} cycles after reset.",
            mirror.clearing_cycles()
        ));
        let slot = runs_of_ones(mirror.slot_mask).map(|run| address.select(run));
        let clocking = self.design.domain(self.design.bus_domain).outer();
        let instance = (self.library.instance(Module::Mirror, MIRROR).clocked(clocking))
            .parameter("LANES", lane_count)
            .parameter("SLOT_BITS", mirror.slot_bits())
            .connect("slot", Expr::concat(slot))
            .connect("mirrored", lanes)
            .connect("read", bus.signal(InnerBusRole::Read))
            .connect("readdata", section.wire(mirror_word(bus.data_bits)))
            .connect("write", bus.signal(InnerBusRole::Write))
            .connect("writedata", writedata)
            .connect("byteenable", bus.signal(InnerBusRole::ByteEnable))
            .connect("pause", bus.signal(InnerBusRole::Pause));
        section.instances.push(instance);
        self.decoder.use_all_writedata();
        self.parts.push(Part::Section(section));
    }
}
