//! Atomic values, which span 32-bit words. The lower words are staged until the host writes the
//! highest, and the upper words are captured when the host reads the lowest.
//!
//! A software reset changes neither copy, so it can come between two words.

use std::ops::Range;

use super::builder::CoreBuilder;
use super::decoder::slices;
use super::parts::{Capture, Commit, HostWrite, Load, Part, Slice, Staging, Stored, StoredWord};
use super::reads::low_half;
use super::stored::literal;
use crate::design::expr::{Expr, Signal};
use crate::design::netlist::Section;
use crate::design::regmap::{Atomicity, Register};

impl Staging {
    /// What a commit does to one bus word of the value. `write` is a plain write of that word.
    pub(super) fn on_commit(&self, value: &Signal, slice: &Slice, write: HostWrite) -> HostWrite {
        let staged = slice.bits.start..slice.bits.end.min(self.staged.bits);
        let step = if self.pending.is_some() { 8 } else { slice.bits.len() as u32 };
        let load = |low: u32| {
            let bits = low..staged.end.min(low + step);
            Load {
                condition: self.pending.as_ref().map(|pending| pending.select_bit(low / 8)),
                target: value.select(bits.clone()),
                value: self.staged.select(bits),
            }
        };
        HostWrite {
            condition: Expr::from(&self.commit),
            from_staging: staged.clone().step_by(step as usize).map(load).collect(),
            // On a 64-bit bus, the write that commits can also carry a lower word.
            from_bus: write.from_bus.filter(|_| slice.bits.end == value.bits),
        }
    }
}

impl CoreBuilder<'_, '_> {
    /// `None` if writes go straight to the value.
    pub(super) fn stage(
        &mut self,
        what: &str,
        register: &Register,
        value: &Signal,
    ) -> Option<Staging> {
        let (staged_bits, stem) = (register.staged_bits()?, self.stem(register));
        let staged = self.flip_flops(&stem, "staged", staged_bits);
        let commit = self.wire(&stem, "commit", 1);
        let pending = (register.atomicity == Atomicity::Volatile)
            .then(|| self.flip_flops(&stem, "pending", staged.bits / 8));

        let (lower, after_reset) =
            (slices(&self.space, register.address, staged.bits), register.reset_bytes());
        let words = lower.iter().map(|slice| StoredWord {
            target: staged.select(slice.bits.clone()),
            after_reset: literal(&after_reset, slice.bits.clone()),
            hardware_write: None,
            host_write: Some(self.host_write(&staged, slice)),
        });
        let words = words.collect();
        self.parts.push(Part::Stored(Stored {
            title: format!(
                "The lower words of {what} wait here until the host writes the highest."
            ),
            description: String::new(),
            clocked: self.copy_clocking(register),
            declared: Some(staged.clone()),
            words,
            assigns: Vec::new(),
        }));

        let highest = &slices(&self.space, register.highest_word(), value.bits - staged.bits)[0];
        let is_enabled = self.decoder.enables(highest).not_zero();
        let marks = pending.as_ref().map(|pending| {
            let loads = lower.iter().map(|slice| self.mark_pending(pending, slice));
            (pending.clone(), loads.collect())
        });
        let is_committed = self.decoder.is_column(highest.address).and(is_enabled);
        self.parts.push(Part::Commit(Commit {
            clocked: self.copy_clocking(register),
            strobe: (commit.clone(), is_committed),
            pending: marks,
        }));
        Some(Staging { staged, commit, pending })
    }

    fn mark_pending(&mut self, pending: &Signal, slice: &Slice) -> Load {
        let target = pending.select(slice.bits.start / 8..slice.bits.end / 8);
        Load {
            condition: Some(self.decoder.is_column(slice.address)),
            value: target.clone().bit_or(self.decoder.enables(slice)),
            target,
        }
    }

    /// Lets the host read the lowest word of a value directly, and the rest from a copy. `None` if
    /// the value needs no copy.
    pub(super) fn capture(
        &mut self,
        what: &str,
        register: &Register,
        value: &Signal,
    ) -> Option<Capture> {
        let (upper, stem) = (register.captured_bits()?, self.stem(register));
        let captured = self.flip_flops(&stem, "captured", upper.len() as u32);
        let mut section =
            Section::new(format!("High while the host reads the lowest word of {what}."));
        let strobe = section.wire(self.wire(&stem, "capture", 1));
        self.parts.push(Part::Section(section));

        let after_reset = register.reset_bytes();
        let of_copy =
            |part: &Range<u32>| captured.select(part.start - upper.start..part.end - upper.start);
        let (mut words, mut lowest) = (Vec::new(), Some((0, value.select(0..upper.start))));
        for Slice { address, bits: whole, .. } in slices(&self.space, register.address, value.bits)
        {
            let part = whole.start.max(upper.start)..whole.end;
            let shown = (!part.is_empty()).then(|| {
                let (live, copy) = (value.select(part.clone()), of_copy(&part));
                // A 64-bit read takes both of its words from the value itself.
                let shown = match whole.start {
                    0 => Expr::from(low_half()).choose(&live, &copy),
                    _ => copy.clone(),
                };
                words.push(StoredWord {
                    target: copy,
                    after_reset: literal(&after_reset, part.clone()),
                    hardware_write: Some((Expr::from(&strobe), live)),
                    host_write: None,
                });
                (part.start - whole.start, shown)
            });
            self.reads.add(what, address, lowest.take().into_iter().chain(shown));
        }
        self.reads.raise_on_low_half(strobe.clone(), register.address);
        self.parts.push(Part::Stored(Stored {
            title: "A copy of its upper words, taken during that read.".into(),
            description: String::new(),
            clocked: self.copy_clocking(register),
            declared: Some(captured.clone()),
            words,
            assigns: Vec::new(),
        }));
        Some(Capture { strobe, captured })
    }
}
