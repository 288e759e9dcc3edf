//! Atomic values: a read of the lowest word captures one, and a write of the highest commits it.

use std::ops::Range;

use super::PropertyBuilder;
use super::bus::{AT_CORE, LANES};
use super::checker::bit;
use super::checker::{Checker, select};
use crate::csr::REGISTER_BYTES;
use crate::design::registers::{Access, Atomicity, Register};
use crate::design::shell::bus::CORE;
use crate::value::Type;

impl PropertyBuilder<'_> {
    /// Returns what a read of a value gives. `name` is the value's in the core, and `value` in the shell.
    pub(super) fn visible(
        &mut self,
        topic: &str,
        register: &Register,
        name: &str,
        value: &str,
    ) -> String {
        let Some(upper) = register.captured_bits() else { return value.into() };
        let captures = self.reads_low_half(register.address);
        let strobe = self.probe_core(name, "capture", "", 1);
        self.subject().assumes_bus = true;
        self.claim_equal(topic, "reading the lowest word captures a value", &strobe, &captures);
        let captured = self.probe_core(name, "captured", "", upper.len() as u32);
        let lowest = self.wire("lowest", upper.start);
        self.subject().items.assigns.push((lowest.clone(), value.into()));
        format!("{captures} ? {value} : {{{captured}, {lowest}}}")
    }

    /// The copy that `visible` shows changes only with a capture, and then to the value's upper words.
    pub(super) fn captured(&mut self, topic: &str, register: &Register, name: &str, value: &str) {
        let Some(upper) = register.captured_bits() else { return };
        let ty = Type::Unsigned(upper.len() as u32);
        let copy = Register {
            address: register.address + REGISTER_BYTES as u64,
            after_reset: ty.decode(&register.reset_bytes()[REGISTER_BYTES..]),
            ..Register::new(ty, Access::Read)
        };
        let captured = self.probe_core(name, "captured", "", ty.bits());
        let load = [self.reads_low_half(register.address), format!("{value} >> {}", upper.start)];
        let topic = format!("{topic}, as captured");
        self.stored(&topic, &copy, self.outer_reset(), [name, &captured], None, Some(load));
    }

    /// The checker of the staged bits in this range of a value, with their count. `None` if it has none.
    pub(super) fn staged(
        &mut self,
        topic: &str,
        register: &Register,
        name: &str,
        range: &Range<u32>,
    ) -> Option<(Checker, u32)> {
        let all = register.staged_bits().filter(|&all| all > range.start)?;
        let (bits, is_volatile) =
            (range.start..range.end.min(all), register.atomicity == Atomicity::Volatile);
        let mut probe = |role, unit: u32| {
            let signal = self.probe_name(CORE, &self.core_name(name, role), all / unit);
            select(&signal, all / unit, bits.start / unit..bits.end / unit)
        };
        let staged = probe("staged", 1);
        let pending =
            if is_volatile { probe("pending", 8) } else { format!("{}'d0", bits.len() / 8) };
        let highest = register.highest_word();
        let lanes = (highest..register.end()).map(|byte| 1 << (byte % self.word_bytes()));
        let (writes, is_addressed) = (AT_CORE.writes, self.is_at(AT_CORE.word, highest));
        let commits =
            format!("{writes} && {is_addressed} && ({LANES} & {}) != 0", lanes.sum::<u32>());
        let checker = (self.outer_checker("staged", topic))
            .parameter("BITS", range.len())
            .parameter("STAGED", bits.len())
            .parameter("IS_VOLATILE", bit(is_volatile))
            .connect("commits", commits)
            .connect("staged", staged)
            .connect("pending", pending);
        Some((checker, bits.len() as u32))
    }
}
