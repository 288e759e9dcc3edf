//! Chooses the words of arguments that are read back from a RAM, and their slots in it.

use std::collections::HashSet;

use super::bus::Space;
use super::regmap::{Csr, Register, Regmap, Source};

/// Up to this many bits, a multiplexer costs less than the RAM blocks are worth.
const MOST_BITS_IN_LOGIC: u32 = 512;
/// A RAM this deep is one block for each byte lane in any device, however few words it holds.
const FREE_SLOT_BITS: u32 = 8;

#[derive(Clone, Debug)]
pub struct Mirror {
    /// In address order. No two share a slot.
    pub words: Vec<MirroredWord>,
    /// The bits of a word's address that, side by side, give its slot.
    pub slot_mask: u64,
}

#[derive(Clone, Copy, Debug)]
pub struct MirroredWord {
    pub word: u64,
    /// The bits that belong to arguments.
    pub bits: u64,
}

impl MirroredWord {
    /// How many bytes it has, from byte 0 through the last that belongs to an argument.
    pub fn bytes(&self) -> u32 {
        self.bits.ilog2() / 8 + 1
    }

    /// Whether an `offset` has left one of those bytes out.
    fn has_gap(&self) -> bool {
        self.bits.to_le_bytes()[..self.bytes() as usize].contains(&0)
    }
}

impl Mirror {
    pub fn new(csr: &Csr, regmap: &Regmap) -> Option<Self> {
        if !csr.settings.readback_ram {
            return None;
        }
        let registers = Vec::from_iter(regmap.registers().filter(|own| can_be_mirrored(own)));
        let mut words = words_of(&csr.space, &registers);
        let in_logic = words_in_logic(&csr.space, &registers);
        words.retain(|held| !in_logic.contains(&held.word) && !held.has_gap());
        let slot_mask = slot_mask(&words);
        // Where the blocks are too uneven for a dense RAM, the words that lose their slot stay in logic.
        words.sort_by_key(|held| (held.word & slot_mask, held.word));
        words.dedup_by_key(|held| held.word & slot_mask);
        words.sort_by_key(|held| held.word);
        let bits: u32 = words.iter().map(|held| held.bits.count_ones()).sum();
        (bits > MOST_BITS_IN_LOGIC).then_some(Self { words, slot_mask })
    }

    pub fn holds(&self, word: u64) -> bool {
        self.words.binary_search_by_key(&word, |held| held.word).is_ok()
    }

    pub fn slot_bits(&self) -> u32 {
        self.slot_mask.count_ones()
    }

    /// How long the bus waits after a reset: a cycle for each slot, and one more until the front end sees that.
    pub fn clearing_cycles(&self) -> u64 {
        (1 << self.slot_bits()) + 1
    }
}

/// A RAM can stand in only for a register that the host alone writes.
fn can_be_mirrored(register: &Register) -> bool {
    match register.source {
        Source::Argument { .. } => register.access.reads(),
        Source::Version(_)
        | Source::LayoutId
        | Source::Status { .. }
        | Source::Start { .. }
        | Source::FinishCounter { .. }
        | Source::FinishCounterAlias { .. }
        | Source::WorkSize { .. }
        | Source::Result { .. }
        | Source::Global(_)
        | Source::PipeData(_)
        | Source::PipeFlag(_)
        | Source::Board(_) => false,
    }
}

fn words_of(space: &Space, registers: &[&Register]) -> Vec<MirroredWord> {
    let mut words: Vec<MirroredWord> = Vec::new();
    for register in registers {
        for (address, low) in (register.address..register.end()).zip((0..).step_by(8)) {
            let in_byte = 0xff >> (low + 8u32).saturating_sub(register.bits());
            let (word, bits) = (address / space.word_bytes, in_byte << space.bit_in_word(address));
            match words.last_mut() {
                Some(last) if last.word == word => last.bits |= bits,
                _ => words.push(MirroredWord { word, bits }),
            }
        }
    }
    words
}

/// The RAM would show a staged write before its commit, and 0 in place of any other value after reset.
fn words_in_logic(space: &Space, registers: &[&Register]) -> HashSet<u64> {
    let words = |register: &&Register| {
        let end = match (register.reset().bits(), register.staged_bits()) {
            (1.., _) => register.end(),
            (0, Some(_)) => register.highest_word(),
            (0, None) => 0,
        };
        register.address / space.word_bytes..end.div_ceil(space.word_bytes)
    };
    registers.iter().flat_map(words).collect()
}

/// Drops each address bit that tells no two words apart, then the least useful while the RAM is sparse.
fn slot_mask(words: &[MirroredWord]) -> u64 {
    let slots_in_use = |mask: u64| {
        let mut slots = Vec::from_iter(words.iter().map(|held| held.word & mask));
        slots.sort_unstable();
        slots.dedup();
        slots.len()
    };
    let without_each_bit = |mask: u64| {
        (0..u64::BITS).rev().map(move |bit| mask & !(1 << bit)).filter(move |&less| less != mask)
    };
    let least_bits = words.len().next_power_of_two().ilog2();
    let mut mask = words.iter().fold(0, |varying, held| varying | (held.word ^ words[0].word));
    while mask.count_ones() > least_bits
        && let Some(less) = without_each_bit(mask).find(|&less| slots_in_use(less) == words.len())
    {
        mask = less;
    }
    while mask.count_ones() > FREE_SLOT_BITS.max(least_bits + 1) {
        mask = without_each_bit(mask).max_by_key(|&less| slots_in_use(less)).unwrap_or(0);
    }
    mask
}

#[cfg(test)]
mod tests {
    use crate::Design;

    /// The slot mask and the count of mirrored words, for kernels with one argument of these widths.
    fn mirrored(csr: &str, widths: &[u32]) -> Option<(u64, usize)> {
        let kernel = |(n, bits)| format!("{{name: k{n}, args: [{{name: a, type: u{bits}}}]}}");
        let kernels = Vec::from_iter(widths.iter().enumerate().map(kernel)).join(", ");
        let yaml = format!("{{name: t, csr: {{{csr}}}, kernels: [{kernels}]}}");
        let mirror = Design::parse(&yaml, "t.yaml").unwrap().mirror?;
        Some((mirror.slot_mask, mirror.words.len()))
    }

    #[test]
    fn only_many_readable_bits_get_a_ram() {
        assert_eq!(mirrored("readback: true", &[1]), None);
        assert_eq!(mirrored("readback: true", &[512]), None);
        assert_eq!(mirrored("readback: true", &[513]), Some((0b1111, 9)));
        assert_eq!(mirrored("readback: true, readback_ram: false", &[513]), None);
        assert_eq!(mirrored("readback: false", &[513]), None);
    }

    #[test]
    fn a_slot_is_the_fewest_address_bits_that_tell_the_words_apart() {
        assert_eq!(mirrored("readback: true", &[4096]), Some((0b11_1111, 64)));
        assert_eq!(mirrored("readback: true", &[128; 8]), Some((0b1110_0001, 16)));
        assert_eq!(mirrored("readback: true, data_width: 32", &[1024]), Some((0b1_1111, 32)));
    }

    #[test]
    fn uneven_blocks_do_not_make_a_large_empty_ram() {
        let (mask, words) = mirrored("readback: true", &[&[4096], &[64; 40][..]].concat()).unwrap();
        assert_eq!(mask.count_ones(), 8);
        assert!((64..104).contains(&words), "{words}");
    }
}
