//! Predicts the response under `errors`: SLVERR for an access that touches no register, and for a
//! write that touches no writable byte.

use std::ops::Range;

use crate::Design;
use crate::csr::REGISTER_BYTES;
use crate::design::bus::{Bus, Space};
use crate::sim::protocols::transaction::{Command, OKAY, SLVERR};

pub struct BusErrors {
    space: Space,
    /// The bytes of each register and whether they are writable, in address order.
    registers: Vec<(Range<u64>, bool)>,
}

impl BusErrors {
    pub fn new(design: &Design, space: Space) -> Self {
        let registers = design.regmap.registers();
        let mut registers =
            Vec::from_iter(registers.map(|own| (own.address..own.end(), own.access.writes())));
        registers.sort_by_key(|(bytes, _)| bytes.start);
        Self { space, registers }
    }

    pub fn response(&self, Command { word, byteenable, writedata }: Command) -> u64 {
        let (word_bytes, is_read) = (self.space.word_bytes, writedata.is_none());
        let is_touched = |&lane: &u64| match (self.space.bus, is_read) {
            // An AXI read has no byte enables, so it takes whole 32-bit words.
            (Bus::Axi4Lite, true) => byteenable >> (lane - lane % REGISTER_BYTES as u64) & 0xf != 0,
            (Bus::Axi4Lite, false) | (Bus::AvalonMm, _) => byteenable >> lane & 1 == 1,
        };
        let mut bytes = (0..word_bytes).filter(is_touched).map(|lane| word * word_bytes + lane);
        let is_served = |byte: u64| {
            let place = self.registers.partition_point(|(own, _)| own.end <= byte);
            (self.registers.get(place))
                .is_some_and(|(own, is_writable)| own.contains(&byte) && (is_read || *is_writable))
        };
        if bytes.any(is_served) { OKAY } else { SLVERR }
    }
}
