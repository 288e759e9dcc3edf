//! Atomic values: a read of the lowest word captures one, and a write of the highest commits it.

use std::ops::Range;

use super::PropertyBuilder;
use super::bus::{AT_CORE, LANES};
use super::checker::bit;
use super::checker::{Checker, select};
use super::registers::Held;
use crate::csr::REGISTER_BYTES;
use crate::design::expr::Signal;
use crate::design::regmap::{Atomicity, Register};
use crate::design::shell::bus::CORE;
use crate::design::shell::core::parts::Capture;

impl<'a> PropertyBuilder<'a> {
    fn capture(&self, register: &Register) -> &'a Capture {
        let capture = self.core().values[&register.source].capture.as_ref();
        capture.expect("the core captures every value that the map says is captured")
    }

    /// Returns what a read of a value gives.
    pub(super) fn visible(&mut self, topic: &str, register: &Register, value: &str) -> String {
        let Some(upper) = register.captured_bits() else { return value.into() };
        let captures = self.reads_low_half(register.address);
        let strobe = self.probe_core(&self.capture(register).strobe);
        self.subject().assumes_bus = true;
        self.claim_equal(topic, "reading the lowest word captures a value", &strobe, &captures);
        let captured = self.probe_core(&self.capture(register).captured);
        let lowest = self.wire("lowest", upper.start);
        self.subject().items.assigns.push((lowest.clone(), value.into()));
        format!("{captures} ? {value} : {{{captured}, {lowest}}}")
    }

    /// The copy that `visible` shows changes only with a capture, and then to the value's upper words.
    pub(super) fn captured(&mut self, topic: &str, register: &Register, value: &str) {
        let Some(upper) = register.captured_bits() else { return };
        let load = [self.reads_low_half(register.address), format!("{value} >> {}", upper.start)];
        let copy = Held {
            register,
            first_byte: REGISTER_BYTES,
            is_writable: false,
            reset: self.outer_reset(),
            value: &self.probe_core(&self.capture(register).captured),
            visible: None,
            load: Some(load),
        };
        self.held(&format!("{topic}, as captured"), copy);
    }

    /// The checker of the staged bits in this range of a value, with their count. `None` if it has none.
    pub(super) fn staged(
        &mut self,
        topic: &str,
        register: &Register,
        range: &Range<u32>,
    ) -> Option<(Checker, u32)> {
        let all = register.staged_bits().filter(|&all| all > range.start)?;
        let (bits, is_volatile) =
            (range.start..range.end.min(all), register.atomicity == Atomicity::Volatile);
        let staging = self.core().values[&register.source].staging.as_ref();
        let staging = staging.expect("the core stages every value that the map says is staged");
        let mut probe = |signal: &Signal, unit: u32| {
            let name = self.probe_name(CORE, &signal.name, all / unit);
            select(&name, all / unit, bits.start / unit..bits.end / unit)
        };
        let staged = probe(&staging.staged, 1);
        let pending = match &staging.pending {
            Some(pending) => probe(pending, 8),
            None => format!("{}'d0", bits.len() / 8),
        };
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
