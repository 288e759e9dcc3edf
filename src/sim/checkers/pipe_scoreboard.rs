//! Every beat that enters a pipe must leave it once, in order, and as the leaving end spells it.

use super::StreamChecker;
use crate::design::pipe::Pipe;
use crate::sim::Circuit;
use crate::sim::beats::BeatQueue;
use crate::sim::signals::{count_ones, hex};

pub struct PipeScoreboard {
    /// As they should leave.
    inside: BeatQueue,
    /// The latest, as it came.
    entered: Vec<u64>,
    bits: u32,
    /// The width of a symbol, if the ends differ in their order.
    reversed_symbol: Option<u32>,
}

impl PipeScoreboard {
    pub fn new(pipe: &Pipe) -> Self {
        let (bits, reversed_symbol) =
            (pipe.ty.bits(), pipe.reverses_symbols().then_some(pipe.symbol_bits));
        Self { inside: BeatQueue::new(bits), entered: Vec::new(), bits, reversed_symbol }
    }

    pub fn reset(&mut self) {
        self.inside.clear();
    }

    pub fn reserve(&mut self, beats: usize) -> Result<(), String> {
        self.inside.reserve(beats)
    }

    pub fn held(&self) -> usize {
        self.inside.len()
    }

    /// Call it after both ends' checkers.
    pub fn sample(
        &mut self,
        entering: &StreamChecker,
        leaving: &StreamChecker,
        circuit: &Circuit,
    ) -> Result<(), String> {
        if entering.seen.moves() {
            self.entered.clear();
            self.entered.extend(entering.data(circuit)?);
            let (words, bits, symbol) = (&self.entered, self.bits, self.reversed_symbol);
            let converted = (0..words.len()).map(|word| converted(words, word, bits, symbol));
            self.inside.reserve(1)?;
            self.inside.push(converted, entering.seen.marks);
        }
        if leaving.seen.moves() {
            self.check_front(leaving, circuit)?;
            self.inside.pop();
        }
        Ok(())
    }

    fn check_front(&self, leaving: &StreamChecker, circuit: &Circuit) -> Result<(), String> {
        let (port, beat) = (&leaving.port, leaving.seen.beats);
        let label = &port.data.label;
        let Some((right, marks)) = self.inside.front() else {
            return Err(format!("beat {beat} leaves at {label}, but never entered"));
        };
        let found = leaving.data(circuit)?;
        if !found.clone().eq(right.clone()) {
            let (right, found) = (hex(right), hex(found));
            return Err(format!(
                "beat {beat} entered as {right}, but leaves at {label} as {found}"
            ));
        }
        if marks != leaving.seen.marks {
            let part = if marks.empty == leaving.seen.marks.empty {
                "start or end of packet"
            } else {
                "empty symbols"
            };
            return Err(format!("beat {beat} leaves at {label} with its {part} changed"));
        }
        match port.tail.words(circuit) {
            Ok(Some(keep)) if port.is_axi() && !marks.ends && count_ones(keep) != port.symbols => {
                Err(format!("{} leaves out a byte before the end of a packet", port.tail.label()))
            }
            _ => Ok(()),
        }
    }
}

/// One word of a beat of `bits` bits, without AXI's padding and with its symbols reversed if need be.
fn converted(words: &[u64], word: usize, bits: u32, reversed_symbol: Option<u32>) -> u64 {
    let low = word as u32 * u64::BITS;
    let Some(symbol) = reversed_symbol else {
        return words[word] & !u64::MAX.unbounded_shl(bits - low);
    };
    let (mut bit, end, mut converted) = (low, bits.min(low + u64::BITS), 0);
    // As many bits at a time as share a symbol and a word.
    while bit < end {
        let from = bits - symbol - bit / symbol * symbol + bit % symbol;
        let count = (symbol - bit % symbol).min(64 - from % 64).min(end - bit);
        converted |=
            (words[from as usize / 64] >> (from % 64) & u64::MAX >> (64 - count)) << (bit - low);
        bit += count;
    }
    converted
}
