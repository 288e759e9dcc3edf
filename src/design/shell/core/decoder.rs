//! Turns byte addresses into words and lanes of the inner bus, and records which inputs are used.

use std::collections::BTreeMap;
use std::ops::Range;

use super::parts::{Address, ByteWrites, Slice};
use crate::design::bus::Space;
use crate::design::expr::{Expr, Signal, runs_of_ones};
use crate::design::namespace::Names;
use crate::design::protocol::{InnerBus, InnerBusRole};
use crate::design::regmap::Bit;

/// The low bits of a word address, which one LUT can decode. The rest are its row.
const COLUMN_BITS: u32 = 4;

pub struct Decoder {
    space: Space,
    bus: InnerBus,
    row: Signal,
    column: Signal,
    /// By the address of a register's first byte in the word.
    words: BTreeMap<u64, NamedWord>,
    /// By byte address: the wire that is high while that byte is written, and its value.
    strobes: BTreeMap<u64, (Signal, Expr)>,
    /// The rows that can be written, each with a mask of the lanes that are used.
    rows: BTreeMap<u64, u64>,
    used_writedata: u64,
}

struct NamedWord {
    name: String,
    constant: Signal,
    /// Whether anything compares with the constant.
    is_used: bool,
}

/// Splits a register at the boundaries of bus words.
pub fn slices(space: &Space, mut address: u64, bits: u32) -> Vec<Slice> {
    let mut slices = Vec::new();
    let mut low = 0;
    while low < bits {
        let low_bit = space.bit_in_word(address);
        let room = space.data_bits() - low_bit;
        slices.push(Slice { address, low_bit, bits: low..bits.min(low + room) });
        (address, low) = (address + u64::from(room / 8), low + room);
    }
    slices
}

impl Decoder {
    pub fn new(space: Space, bus: InnerBus) -> Self {
        Self {
            space,
            bus,
            row: Signal::new("row", space.address_bits - COLUMN_BITS),
            column: Signal::new("column", COLUMN_BITS),
            words: BTreeMap::new(),
            strobes: BTreeMap::new(),
            rows: BTreeMap::new(),
            used_writedata: 0,
        }
    }

    /// `byte` is a register's first byte in some word.
    pub fn name_word(&mut self, byte: u64, name: String, names: &mut Names) {
        let constant = format!("{name}_address").to_uppercase();
        let constant = names.fresh_signal(constant, self.space.address_bits);
        self.words.insert(byte, NamedWord { name, constant, is_used: false });
    }

    /// This byte's word, under the name of the register that holds the byte.
    fn word_of(&mut self, byte: u64) -> &mut NamedWord {
        let named = self.words.range_mut(..=byte).next_back();
        named.expect("every word of a register has a name").1
    }

    fn constant(&mut self, byte: u64) -> Signal {
        let word = self.word_of(byte);
        word.is_used = true;
        word.constant.clone()
    }

    /// Only the constants that are used, since linters warn of any other.
    pub fn into_addresses(self) -> Vec<Address> {
        let used = self.words.into_iter().filter(|(_, word)| word.is_used);
        let word = |byte| byte / self.space.word_bytes;
        used.map(|(byte, named)| Address { constant: named.constant, word: word(byte), byte })
            .collect()
    }

    pub fn strobes(&self) -> Vec<(Signal, Expr)> {
        self.strobes.values().cloned().collect()
    }

    pub fn wires(&self) -> Vec<(Signal, Expr)> {
        let [address, write, byteenable] =
            [InnerBusRole::Address, InnerBusRole::Write, InnerBusRole::ByteEnable]
                .map(|role| self.bus.signal(role));
        let mut wires = vec![
            (self.row.clone(), address.select(COLUMN_BITS..address.bits)),
            (self.column.clone(), address.select(0..COLUMN_BITS)),
        ];
        wires.extend(self.rows.keys().map(|&row| {
            let is_row = Expr::from(&self.row).equals(Expr::hex(self.row.bits, row));
            let is_written = Expr::from(&write).and(is_row);
            (self.lanes(row), is_written.repeated(byteenable.bits).bit_and(&byteenable))
        }));
        wires
    }

    /// High while the word of this byte is addressed.
    pub fn is_addressed(&mut self, byte: u64) -> Expr {
        let row = self.constant(byte).select(COLUMN_BITS..self.space.address_bits);
        Expr::from(&self.row).equals(row).choose(self.is_column(byte), Expr::low())
    }

    pub fn is_column(&mut self, byte: u64) -> Expr {
        let column = self.constant(byte).select(0..COLUMN_BITS);
        Expr::from(&self.column).equals(column)
    }

    /// High during a write that gives this bit this level.
    pub fn writes_bit(
        &mut self,
        Bit { address, index }: Bit,
        level: bool,
        names: &mut Names,
    ) -> Expr {
        let low = self.space.bit_in_word(address) + index;
        self.mark_used(address, low..low + 1);
        let enable = self.lanes(self.row_of(address)).select_bit(low / 8);
        let data = self.bus.signal(InnerBusRole::WriteData).select_bit(low);
        let (is_written, byte) =
            (self.is_column(address).and(enable), address + u64::from(index / 8));
        let name = format!("writes_{}", self.word_of(address).name);
        let (strobe, _) =
            self.strobes.entry(byte).or_insert_with(|| (names.fresh_signal(name, 1), is_written));
        Expr::from(&*strobe).and(if level { data } else { !data })
    }

    /// The writes of one slice of a register. They apply while its column is addressed.
    pub fn byte_writes(&mut self, register: &Signal, slice: &Slice) -> ByteWrites {
        slice.lanes().for_each(|(_, on_bus)| self.mark_used(slice.address, on_bus));
        ByteWrites {
            enables: self.lanes(self.row_of(slice.address)),
            writedata: self.bus.signal(InnerBusRole::WriteData),
            register: register.clone(),
            slice: slice.clone(),
        }
    }

    /// The enables of a slice's bytes. They apply while its column is addressed.
    pub fn enables(&self, slice: &Slice) -> Expr {
        let lanes = slice.low_bit / 8..(slice.low_bit + slice.bits.len() as u32).div_ceil(8);
        self.lanes(self.row_of(slice.address)).select(lanes)
    }

    pub fn use_all_writedata(&mut self) {
        self.used_writedata = u64::MAX;
    }

    pub fn unused_signals(&self) -> Vec<Expr> {
        let gaps = |signal: Signal, used: u64| {
            let unused = runs_of_ones(!used & u64::MAX >> (u64::BITS - signal.bits));
            unused.map(move |run| signal.select(run))
        };
        let writedata = self.bus.signal(InnerBusRole::WriteData);
        let mut unused = Vec::from_iter(gaps(writedata, self.used_writedata));
        if self.rows.is_empty() {
            let inputs = [InnerBusRole::Write, InnerBusRole::ByteEnable];
            unused.extend(inputs.map(|role| self.bus.signal(role).into()));
        }
        unused.extend(self.rows.iter().flat_map(|(&row, &used)| gaps(self.lanes(row), used)));
        unused
    }

    /// `bits` lie in one lane of this byte's word.
    fn mark_used(&mut self, byte: u64, bits: Range<u32>) {
        let (row, lane) = (self.row_of(byte), bits.start / 8);
        *self.rows.entry(row).or_default() |= 1 << lane;
        self.used_writedata |= ((1 << bits.len()) - 1) << bits.start;
    }

    fn row_of(&self, byte: u64) -> u64 {
        (byte / self.space.word_bytes) >> COLUMN_BITS
    }

    /// The wire that says which bytes of a word in this row are written.
    fn lanes(&self, row: u64) -> Signal {
        Signal::new(format!("row_{row:x}_lanes"), self.space.word_bytes as u32)
    }
}
