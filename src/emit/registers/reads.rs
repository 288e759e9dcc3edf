//! The two cycles of a read: the selects that its address sets, and the word that they choose.

use std::collections::BTreeMap;

use askama::Template;

use super::decoder::{Decoder, slices};
use super::mirror::MIRROR_WORD;
use crate::design::Csr;
use crate::design::mirror::Mirror;
use crate::emit::parts::{COLUMNS, Comment, concatenation, declaration, select};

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
    /// Each wire that a read raises, with the byte addresses at which it does.
    clears: Vec<(String, Vec<u64>)>,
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
    clears: Vec<(String, String)>,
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
        Self { csr, mirror, words: BTreeMap::new(), clears: Vec::new() }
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

    /// Raises a wire as a read takes a word at one of these bytes, which must be shown.
    pub fn clear_on_read(&mut self, wire: String, bytes: Vec<u64>) {
        self.clears.push((wire, bytes));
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
        let halves = &halves[..if self.clears.is_empty() { 0 } else { word_bytes as usize / 4 }];
        let mut selects = Vec::from_iter(halves.iter().map(|(name, lanes)| {
            let lanes = select("bus_byteenable", word_bytes as u32, lanes.clone());
            ((*name).into(), format!("|{lanes}"))
        }));
        let bytes = self.words.keys().map(|word| word * word_bytes);
        selects.extend(bytes.map(|byte| (select_name(byte), decoder.is_addressed(byte))));
        let any_byte = any(halves.iter().map(|(name, _)| (*name).into()));
        let clear = |(wire, bytes): &(String, Vec<u64>)| {
            let is_chosen = any(bytes.iter().map(|&byte| select_name(byte)));
            (wire.clone(), format!("reading && {is_chosen} && {any_byte}"))
        };
        let zero = format!("{data_bits}'d0");
        ReadLogic {
            selects,
            clears: self.clears.iter().map(clear).collect(),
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

/// `(a || b)`, or a lone term as it is.
fn any(terms: impl Iterator<Item = String>) -> String {
    match &Vec::from_iter(terms)[..] {
        [only] => only.clone(),
        terms => format!("({})", terms.join(" || ")),
    }
}
