//! Keeps a value whole that spans 32-bit words: its lower words are staged until the host writes the
//! highest, and its upper words are captured as the host reads the lowest.
//!
//! A software reset leaves both copies alone, so it can come between two words.

use std::ops::Range;

use askama::Template;

use super::Core;
use super::decoder::{HostWrite, Slice, slices};
use super::reads::{Field, LOW_HALF};
use super::stored::{HostUpdate, KernelWrite, Stored, StoredWord, literal};
use crate::design::expr::Signal;
use crate::design::netlist::Section;
use crate::design::ports::RESET;
use crate::design::registers::{Atomicity, Register};
use crate::emit::parts::text::select;
use crate::emit::parts::{Comment, SectionText, declaration};

/// The signals from which a value takes its lower words.
pub(super) struct Staging<'a> {
    value: &'a str,
    width: u32,
    staged: String,
    staged_bits: u32,
    commit: String,
    /// A bit for each staged byte. Without it, a byte that does not wait equals the value's.
    pending: Option<String>,
}

#[derive(Template)]
#[template(path = "parts/commit.v", escape = "none")]
struct Commit {
    commit: String,
    condition: String,
    pending: Option<Pending>,
}

struct Pending {
    name: String,
    declaration: String,
    bytes: u32,
    /// For each bus word: the test of its address, its bits, and their byte enables.
    words: Vec<(String, String, String)>,
}

/// The statement that copies staged bits into the value.
#[derive(Template)]
#[template(path = "parts/restore.v", escape = "none")]
pub(super) struct Restore {
    pending: Option<String>,
    target: String,
    source: String,
}

impl Staging<'_> {
    /// What a commit does to one bus word of the value. `write` is a plain write of that word.
    pub fn update(&self, slice: &Slice, write: HostWrite) -> HostUpdate {
        let staged = slice.bits.start..slice.bits.end.min(self.staged_bits);
        let step = if self.pending.is_some() { 8 } else { slice.bits.len() as u32 };
        let restore = |low: u32| {
            let bits = low..staged.end.min(low + step);
            Restore {
                pending: (self.pending.as_ref())
                    .map(|pending| select(pending, self.staged_bits / 8, low / 8..low / 8 + 1)),
                target: select(self.value, self.width, bits.clone()),
                source: select(&self.staged, self.staged_bits, bits),
            }
        };
        HostUpdate {
            condition: self.commit.clone(),
            from_staging: staged.clone().step_by(step as usize).map(restore).collect(),
            // On a 64-bit bus the write that commits can bring a lower word too.
            from_bus: (slice.bits.end == self.width).then_some(write),
        }
    }
}

impl Core<'_> {
    /// `None` if writes go straight to the value.
    pub(super) fn stage<'s>(
        &mut self,
        what: &str,
        register: &Register,
        value: &'s str,
    ) -> Option<Staging<'s>> {
        let (staged_bits, width) = (register.staged_bits()?, register.ty.bits());
        let [staged, commit] = ["staged", "commit"].map(|role| self.names.part(value, role));
        let pending =
            (register.atomicity == Atomicity::Volatile).then(|| self.names.part(value, "pending"));
        let (lower, after_reset) =
            (slices(self.csr, register.address, staged_bits), register.reset_bytes());
        let words = lower.iter().map(|slice| StoredWord {
            target: select(&staged, staged_bits, slice.bits.clone()),
            after_reset: literal(&after_reset, slice.bits.clone()),
            kernel_write: None,
            host_write: Some(self.decoder.write(&staged, staged_bits, slice).into()),
        });
        let title =
            format!("The lower words of {what} wait here until the host writes the highest.");
        self.parts.push(Box::new(Stored {
            comment: Comment::new(2, &title, ""),
            reset: RESET,
            declaration: Some(declaration("reg", staged_bits, &staged)),
            words: words.collect(),
            assigns: Vec::new(),
        }));
        let highest = &slices(self.csr, register.highest_word(), width - staged_bits)[0];
        let (is_addressed, enables) =
            (self.decoder.is_column(highest.address), self.decoder.enables(highest));
        let lanes = (width - staged_bits).div_ceil(8);
        self.parts.push(Box::new(Commit {
            commit: commit.clone(),
            condition: format!("{is_addressed} && {enables} != {lanes}'d0"),
            pending: pending.as_ref().map(|name| self.pending(name, staged_bits / 8, &lower)),
        }));
        Some(Staging { value, width, staged, staged_bits, commit, pending })
    }

    fn pending(&self, name: &str, bytes: u32, lower: &[Slice]) -> Pending {
        let word = |slice: &Slice| {
            let bits = select(name, bytes, slice.bits.start / 8..slice.bits.end / 8);
            (self.decoder.is_column(slice.address), bits, self.decoder.enables(slice))
        };
        Pending {
            name: name.into(),
            declaration: declaration("reg", bytes, name),
            bytes,
            words: lower.iter().map(word).collect(),
        }
    }

    /// Lets the host read a value: its lowest word as it stands, and these bits from a copy.
    pub(super) fn capture(
        &mut self,
        what: &str,
        register: &Register,
        value: &str,
        upper: Range<u32>,
    ) {
        let (width, bits) = (register.ty.bits(), upper.len() as u32);
        let [captured, capture] = ["captured", "capture"].map(|role| self.names.part(value, role));
        let mut strobe = Section::new(format!("The host reads the lowest word of {what}."));
        self.reads.capture_on_read(strobe.wire(Signal::bit(&capture)).name, register.address);
        self.parts.push(Box::new(SectionText::new(&strobe)));
        let after_reset = register.reset_bytes();
        let of_copy = |part: &Range<u32>| {
            select(&captured, bits, part.start - upper.start..part.end - upper.start)
        };
        let lowest = Field::new(0, upper.start, select(value, width, 0..upper.start));
        let (mut words, mut lowest) = (Vec::new(), Some(lowest));
        for Slice { address, bits: whole, .. } in slices(self.csr, register.address, width) {
            let part = whole.start.max(upper.start)..whole.end;
            let field = (!part.is_empty()).then(|| {
                let (live, copy) = (select(value, width, part.clone()), of_copy(&part));
                // One 64-bit read takes both words as they stand.
                let shown = match whole.start {
                    0 => format!("({LOW_HALF} ? {live} : {copy})"),
                    _ => copy.clone(),
                };
                words.push(StoredWord {
                    target: copy,
                    after_reset: literal(&after_reset, part.clone()),
                    kernel_write: Some(KernelWrite { strobe: capture.clone(), data: live }),
                    host_write: None,
                });
                Field::new(part.start - whole.start, part.len() as u32, shown)
            });
            self.reads.show_fields(what, address, lowest.take().into_iter().chain(field));
        }
        self.parts.push(Box::new(Stored {
            comment: Comment::new(2, "Its upper words, as they stood at that read.", ""),
            reset: RESET,
            declaration: Some(declaration("reg", bits, &captured)),
            words,
            assigns: Vec::new(),
        }));
    }
}
