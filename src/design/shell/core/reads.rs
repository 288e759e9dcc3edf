//! Gathers what each bus word reads as, and the side effects of reading it.

use std::collections::{BTreeMap, HashMap};

use super::decoder::{Decoder, slices};
use super::parts::{Clocked, ReadLogic, ReadWord, SplitCounter};
use crate::design::bus::Space;
use crate::design::expr::{Expr, Signal};
use crate::design::mirror::Mirror;
use crate::design::protocol::{InnerBus, InnerBusRole};

/// High if the read enabled any of bytes 0 to 3.
pub fn low_half() -> Signal {
    Signal::bit("low_half_q")
}

/// High if the read enabled any of bytes 4 to 7.
fn high_half() -> Signal {
    Signal::bit("high_half_q")
}

/// High if the read enabled any byte.
fn any_byte() -> Signal {
    Signal::bit("any_byte")
}

fn reading() -> Signal {
    Signal::bit("reading_q")
}

pub struct Reads<'a> {
    space: Space,
    bus: InnerBus,
    clocked: Clocked,
    mirror: Option<&'a Mirror>,
    /// By word address.
    words: BTreeMap<u64, Word>,
    /// By word address: the flip-flop that a read of it sets, and a byte of the register it is named after.
    selects: HashMap<u64, (Signal, u64)>,
    effects: Vec<(Signal, Expr)>,
    /// How many of the two halves of the byte enables those effects test.
    halves: usize,
    split_counters: Vec<SplitCounter>,
}

#[derive(Default)]
struct Word {
    /// What it holds, for a comment.
    contents: Vec<String>,
    values: Vec<Placed>,
}

/// A value, with the position of its lowest bit in a bus word.
pub type Placed = (u32, Expr);

impl<'a> Reads<'a> {
    pub fn new(space: Space, bus: InnerBus, clocked: Clocked, mirror: Option<&'a Mirror>) -> Self {
        Self {
            space,
            bus,
            clocked,
            mirror,
            words: BTreeMap::new(),
            selects: HashMap::new(),
            effects: Vec::new(),
            halves: 0,
            split_counters: Vec::new(),
        }
    }

    /// A word that several registers share is named after the first.
    pub fn name_select(&mut self, byte: u64, select: impl FnOnce() -> Signal) {
        self.selects.entry(byte / self.space.word_bytes).or_insert_with(|| (select(), byte));
    }

    /// Lets the host read a register, except for the words of it that the mirror holds.
    pub fn show(&mut self, what: &str, address: u64, register: &Signal) {
        for slice in slices(&self.space, address, register.bits) {
            let word = slice.address / self.space.word_bytes;
            if !self.mirror.is_some_and(|mirror| mirror.holds(word)) {
                self.add(what, slice.address, [(slice.low_bit, register.select(slice.bits))]);
            }
        }
    }

    /// Adds values to the word that holds this byte. They must lie above those that it has so far.
    pub fn add(&mut self, what: &str, byte: u64, values: impl IntoIterator<Item = Placed>) {
        let word = self.words.entry(byte / self.space.word_bytes).or_default();
        word.contents.push(what.into());
        word.values.extend(values);
    }

    /// Raises a wire while any byte of the 64-bit word at this address is read. Add that word first.
    pub fn raise_on_any_byte(&mut self, wire: Signal, byte: u64) {
        self.halves = 2;
        self.effects.push((wire, self.is_read(byte).and(any_byte())));
    }

    /// The same for two 32-bit words. A read of the upper straight after one of the lower is ignored.
    pub fn raise_on_either_word(
        &mut self,
        wire: Signal,
        [low, high]: [u64; 2],
        [reads_low, reads_high, was_low]: [Signal; 3],
    ) -> SplitCounter {
        let reads_high_alone = Expr::from(&reads_high).and(!Expr::from(&was_low));
        self.effects.push((wire, Expr::any([Expr::from(&reads_low), reads_high_alone])));
        let counter = SplitCounter {
            reads_low: (reads_low, self.reads_low_half(low)),
            reads_high: (reads_high, self.reads_low_half(high)),
            was_low,
        };
        self.split_counters.push(counter.clone());
        counter
    }

    /// Raises a wire while any of the first four bytes of this word is read.
    pub fn raise_on_low_half(&mut self, wire: Signal, byte: u64) {
        let condition = self.reads_low_half(byte);
        self.effects.push((wire, condition));
    }

    fn reads_low_half(&mut self, byte: u64) -> Expr {
        self.halves = self.halves.max(1);
        self.is_read(byte).and(low_half())
    }

    fn is_read(&self, byte: u64) -> Expr {
        let (select, _) = &self.selects[&(byte / self.space.word_bytes)];
        Expr::from(reading()).and(select)
    }

    /// A bus word with zeros around the values, which are in rising order.
    pub fn padded(&self, values: impl IntoIterator<Item = Placed>) -> Expr {
        let zeros = |bits: u32| (bits > 0).then(|| Expr::zeros(bits));
        let (mut parts, mut next) = (Vec::new(), 0);
        for (low, value) in values {
            parts.extend(zeros(low - next));
            next = low + value.bits();
            parts.push(value);
        }
        parts.extend(zeros(self.space.data_bits() - next));
        Expr::concat(parts)
    }

    pub fn logic(mut self, decoder: &mut Decoder) -> ReadLogic {
        let (word_bytes, data_bits) = (self.space.word_bytes, self.space.data_bits());
        let byteenable = self.bus.signal(InnerBusRole::ByteEnable);
        let halves = [(low_half(), 0..4), (high_half(), 4..8)].into_iter().take(self.halves);
        let mut selects =
            Vec::from_iter(halves.map(|(half, lanes)| (half, byteenable.select(lanes).any_bit())));
        let mut words = Vec::new();
        for (word, Word { contents, values }) in std::mem::take(&mut self.words) {
            let (byte, (select, named_byte)) = (word * word_bytes, &self.selects[&word]);
            words.push(ReadWord {
                title: format!("Byte {byte:#x}: {}.", contents.join(", ")),
                mask: Expr::from(select).repeated(data_bits),
                value: self.padded(values),
            });
            selects.push((select.clone(), decoder.is_addressed(*named_byte)));
        }
        ReadLogic {
            clocked: self.clocked,
            read: self.bus.signal(InnerBusRole::Read),
            write: self.bus.signal(InnerBusRole::Write),
            reading: reading(),
            selects,
            split_counters: self.split_counters,
            any_byte: (self.halves == 2)
                .then(|| (any_byte(), Expr::any([low_half(), high_half()]))),
            effects: self.effects,
            next_data: Signal::new("readdata_d", data_bits),
            start: self.mirror.map_or(Expr::zeros(data_bits), |_| mirror_word(data_bits).into()),
            words,
            data: Signal::new("readdata_q", data_bits),
            readdata: self.bus.signal(InnerBusRole::ReadData),
        }
    }
}

/// What the RAM gives in a read's second cycle.
pub fn mirror_word(bits: u32) -> Signal {
    Signal::new("mirror_word", bits)
}
