//! The RAM from which many arguments are read back, and the tables that lead an address to it.

use askama::Template;

use super::Core;
use super::PAUSE;
use crate::design::expr::{Expr, Signal};
use crate::design::library::{Library, Module};
use crate::design::mirror::{Mirror, MirroredWord};
use crate::design::netlist::Section;
use crate::emit::parts::text::{hex_literal, runs_of_ones};
use crate::emit::parts::{SectionText, declaration};

/// The instance in the core.
pub const MIRROR: &str = "mirror";
pub(super) const MIRROR_WORD: &str = "mirror_word";

#[derive(Template)]
#[template(path = "parts/mirror_map.v", escape = "none")]
struct Map {
    lanes_declaration: String,
    /// Patterns of addresses, each with its value.
    lanes: Vec<(String, String)>,
    no_lanes: String,
    padding_declaration: String,
    padded: Vec<(String, String)>,
    no_padding: String,
}

impl Core<'_> {
    pub(super) fn mirror(&mut self, mirror: &Mirror, library: &mut Library<'_>) {
        let (address_bits, data_bits) = (self.csr.address_bits, self.csr.data_bits());
        let lane_count = self.csr.word_bytes as u32;
        let table = |bits, value: fn(&MirroredWord) -> u64| {
            let words = mirror.words.iter().map(|held| (held.word, value(held)));
            let blocks = aligned_blocks(&Vec::from_iter(words.filter(|&(_, value)| value != 0)));
            let line = |(first, free_bits, value)| {
                (pattern(address_bits, first, free_bits), hex_literal(bits, value))
            };
            Vec::from_iter(blocks.into_iter().map(line))
        };
        let map = Map {
            lanes_declaration: declaration("reg", lane_count, "mirror_lanes"),
            lanes: table(lane_count, |held| (1 << held_bytes(held)) - 1),
            no_lanes: hex_literal(lane_count, 0),
            padding_declaration: declaration("reg", data_bits, "mirror_padding"),
            padded: table(data_bits, |held| !held.bits & u64::MAX >> (64 - 8 * held_bytes(held))),
            no_padding: hex_literal(data_bits, 0),
        };
        let writedata =
            if map.padded.is_empty() { "bus_writedata" } else { "bus_writedata & ~mirror_padding" };
        let slot = runs_of_ones(mirror.slot_mask)
            .map(|run| Signal::new("bus_address", address_bits).select(run));
        let title = format!(
            "No two of those words share a slot. Clearing them holds the bus for {} cycles after reset.",
            mirror.clearing_cycles()
        );
        let mut section = Section::new(title);
        let instance = (library.instance(Module::Mirror, MIRROR).clocked(self.domain.outer()))
            .parameter("LANES", lane_count)
            .parameter("SLOT_BITS", mirror.slot_bits())
            .connect("slot", Expr::concat(slot))
            .connect("mirrored", Signal::new("mirror_lanes", lane_count))
            .connect("read", Signal::bit("bus_read"))
            .connect("readdata", section.wire(Signal::new(MIRROR_WORD, data_bits)))
            .connect("write", Signal::bit("bus_write"))
            .connect("writedata", Expr::Text(writedata.into(), data_bits))
            .connect("byteenable", Signal::new("bus_byteenable", lane_count))
            .connect("pause", Signal::bit(PAUSE));
        section.instances.push(instance);
        self.decoder.use_all_writedata();
        self.parts.push(Box::new(map));
        self.parts.push(Box::new(SectionText::new(&section)));
    }
}

/// Arguments start on a word's boundary and leave no gap, so they fill a word from its byte 0.
fn held_bytes(held: &MirroredWord) -> u32 {
    held.bits.ilog2() / 8 + 1
}

/// Joins words of equal value into blocks that are aligned to their size: the first word, how many
/// low address bits are free, and the value.
fn aligned_blocks(words: &[(u64, u64)]) -> Vec<(u64, u32, u64)> {
    let mut blocks = Vec::new();
    for run in words.chunk_by(|low, high| (low.0 + 1, low.1) == *high) {
        let (mut first, value) = run[0];
        let end = first + run.len() as u64;
        while first < end {
            let free_bits = first.trailing_zeros().min((end - first).ilog2());
            blocks.push((first, free_bits, value));
            first += 1 << free_bits;
        }
    }
    blocks
}

/// `7'b01?????`
fn pattern(bits: u32, first: u64, free_bits: u32) -> String {
    let (fixed, free) = ((bits - free_bits) as usize, free_bits as usize);
    format!("{bits}'b{:0fixed$b}{:?<free$}", first >> free_bits, "")
}
