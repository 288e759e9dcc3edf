//! The two cycles of a read: the selects that its address sets, and the word that they choose.

use std::collections::BTreeMap;

use askama::Template;

use super::decoder::{Decoder, slices};
use super::mirror::MIRROR_WORD;
use crate::design::Csr;
use crate::design::mirror::Mirror;
use crate::emit::parts::text::{concatenation, select};
use crate::emit::parts::{COLUMNS, Comment, declaration};

/// Of a line in the read multiplexer.
const INDENT: usize = 4;

/// Whether the read enabled any of bytes 0 to 3, and any of bytes 4 to 7.
pub const LOW_HALF: &str = "low_half";
const HIGH_HALF: &str = "high_half";

/// What each word reads as.
pub struct Reads<'a> {
    csr: &'a Csr,
    mirror: Option<&'a Mirror>,
    words: BTreeMap<u64, Word>,
    /// Each wire that a read raises, with its condition.
    effects: Vec<(String, String)>,
    /// How many of the halves those conditions test.
    halves: usize,
    counters: Vec<SplitCounter>,
}

/// A finish counter on a 32-bit bus, where its two addresses are two words.
#[derive(Clone)]
struct SplitCounter {
    /// The wire that is high as a read takes the lower word, and its condition.
    reads_low: String,
    condition: String,
    /// The register that says that the last access was such a read.
    was_low: String,
}

#[derive(Default)]
struct Word {
    holds: Vec<String>,
    fields: Vec<Field>,
}

/// Bits of a word that are not 0.
pub struct Field {
    low: u32,
    bits: u32,
    value: String,
}

impl Field {
    pub fn new(low: u32, bits: u32, value: impl Into<String>) -> Self {
        Self { low, bits, value: value.into() }
    }
}

#[derive(Template)]
#[template(path = "parts/reads.v", escape = "none")]
pub struct ReadLogic {
    /// Each with the condition that sets it.
    selects: Vec<(String, String)>,
    counters: Vec<SplitCounter>,
    effects: Vec<(String, String)>,
    word_declaration: String,
    start: String,
    words: Vec<ChosenWord>,
    zero: String,
}

struct ChosenWord {
    comment: Comment,
    mask: String,
    value: String,
}

impl<'a> Reads<'a> {
    pub fn new(csr: &'a Csr, mirror: Option<&'a Mirror>) -> Self {
        Self {
            csr,
            mirror,
            words: BTreeMap::new(),
            effects: Vec::new(),
            halves: 0,
            counters: Vec::new(),
        }
    }

    /// Lets the host read a register, but for the words of it that the mirror holds.
    pub fn show(&mut self, what: &str, address: u64, register: &str, width: u32) {
        for slice in slices(self.csr, address, width) {
            if !self.mirror.is_some_and(|mirror| mirror.holds(slice.address / self.csr.word_bytes))
            {
                let bits = slice.bits.len() as u32;
                let field = Field::new(slice.low_bit, bits, select(register, width, slice.bits));
                self.show_fields(what, slice.address, [field]);
            }
        }
    }

    /// Adds fields to the word that holds this byte. They lie above those that it has so far.
    pub fn show_fields(&mut self, what: &str, byte: u64, fields: impl IntoIterator<Item = Field>) {
        let word = self.words.entry(byte / self.csr.word_bytes).or_default();
        word.holds.push(what.into());
        word.fields.extend(fields);
    }

    /// Raises a wire as a read takes any byte of the 64-bit word at this address, which must be shown.
    pub fn clear_on_read(&mut self, wire: String, byte: u64) {
        self.halves = 2;
        let condition = format!("reading && {} && ({LOW_HALF} || {HIGH_HALF})", select_name(byte));
        self.effects.push((wire, condition));
    }

    /// The same for two 32-bit words. A read of the upper straight after one of the lower does not count.
    pub fn clear_on_either_half(
        &mut self,
        wire: String,
        [low, high]: [u64; 2],
        reads_low: String,
        was_low: String,
    ) {
        let (condition, reads_high) = (self.reads_low_half(low), self.reads_low_half(high));
        self.effects.push((wire, format!("{reads_low} || ({reads_high} && !{was_low})")));
        self.counters.push(SplitCounter { reads_low, condition, was_low });
    }

    /// Raises a wire as a read takes any of the first four bytes of this word.
    pub fn capture_on_read(&mut self, wire: String, byte: u64) {
        let condition = self.reads_low_half(byte);
        self.effects.push((wire, condition));
    }

    fn reads_low_half(&mut self, byte: u64) -> String {
        self.halves = self.halves.max(1);
        format!("reading && {} && {LOW_HALF}", select_name(byte))
    }

    /// A bus word with zeros around the fields, which are in rising order.
    pub fn padded(&self, fields: &[Field]) -> String {
        let zeros = |bits: u32| (bits > 0).then(|| format!("{bits}'d0"));
        let mut parts = Vec::new();
        let mut next = 0;
        for Field { low, bits, value } in fields {
            parts.extend(zeros(low - next).into_iter().chain([value.clone()]));
            next = low + bits;
        }
        parts.extend(zeros(self.csr.data_bits() - next));
        concatenation(&parts)
    }

    pub fn logic(&self, decoder: &Decoder<'_>) -> ReadLogic {
        let (word_bytes, data_bits) = (self.csr.word_bytes, self.csr.data_bits());
        let halves = [(LOW_HALF, 0..4), (HIGH_HALF, 4..8)];
        let mut selects = Vec::from_iter(halves[..self.halves].iter().map(|(name, lanes)| {
            let lanes = select("bus_byteenable", word_bytes as u32, lanes.clone());
            ((*name).into(), format!("|{lanes}"))
        }));
        let bytes = self.words.keys().map(|word| word * word_bytes);
        selects.extend(bytes.map(|byte| (select_name(byte), decoder.is_addressed(byte))));
        let zero = format!("{data_bits}'d0");
        ReadLogic {
            selects,
            counters: self.counters.clone(),
            effects: self.effects.clone(),
            word_declaration: declaration("reg", data_bits, "word"),
            start: self.mirror.map_or(zero.clone(), |_| MIRROR_WORD.into()),
            words: self
                .words
                .iter()
                .map(|(word, held)| self.chosen(word * word_bytes, held))
                .collect(),
            zero,
        }
    }

    fn chosen(&self, byte: u64, Word { holds, fields }: &Word) -> ChosenWord {
        let mask = format!("{{{}{{{}}}}}", self.csr.data_bits(), select_name(byte));
        let mut value = self.padded(fields);
        let start = INDENT + "word = word | (".len() + mask.len() + " & {".len();
        if fields.len() > 1 && start + value.len() > COLUMNS {
            value = value.replace(", ", &format!(",\n{:start$}", ""));
        }
        let title = format!("Byte {byte:#x}: {}.", holds.join(", "));
        ChosenWord { comment: Comment::new(INDENT, &title, ""), mask, value }
    }
}

/// The core's other names start with `k_` or end with a fixed word, so it cannot clash.
fn select_name(byte: u64) -> String {
    format!("at_{byte:#x}")
}
