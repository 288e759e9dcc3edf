//! Turns byte addresses into words and lanes of the inner bus, and notes which of its inputs are used.

use std::collections::BTreeMap;
use std::ops::Range;

use askama::Template;

use crate::design::Csr;
use crate::design::ports::range;
use crate::emit::parts::text::{Bits, hex_literal, runs_of_ones, select};

/// The low bits of an address, which one LUT can decode. The rest are its row.
const COLUMN_BITS: u32 = 4;

pub struct Decoder<'a> {
    csr: &'a Csr,
    /// The rows that can be written, each with the lanes that matter.
    rows: BTreeMap<u64, u64>,
    used_writedata: u64,
}

#[derive(Template)]
#[template(path = "parts/decoder.v", escape = "none")]
pub struct DecoderWires {
    /// Declarations, each with its value.
    wires: Vec<(String, String)>,
}

/// The part of a register that one bus word holds.
#[derive(Clone)]
pub struct Slice {
    /// The byte address of its lowest bit.
    pub address: u64,
    /// Where that bit lies in the word.
    pub low_bit: u32,
    pub bits: Range<u32>,
}

pub struct HostWrite {
    pub condition: String,
    /// The wire that has a bit for each lane.
    enables: String,
    register: String,
    width: u32,
    slice: Slice,
}

/// The statement that writes one byte. A large design has too many to build a string for each part.
#[derive(Template)]
#[template(path = "parts/lane_write.v", escape = "none")]
pub struct LaneWrite<'a> {
    enables: &'a str,
    lane: u32,
    register: &'a str,
    /// `None` for the whole register.
    part: Option<Bits>,
    on_bus: Bits,
}

impl HostWrite {
    pub fn lanes(&self) -> impl Iterator<Item = LaneWrite<'_>> {
        self.slice.lanes().map(|(part, on_bus)| LaneWrite {
            enables: &self.enables,
            lane: on_bus.start / 8,
            register: &self.register,
            part: (part != (0..self.width)).then_some(Bits(part)),
            on_bus: Bits(on_bus),
        })
    }
}

impl Slice {
    /// The bits of each of its bytes, in the register and on the bus.
    fn lanes(&self) -> impl Iterator<Item = (Range<u32>, Range<u32>)> {
        self.bits.clone().step_by(8).map(|low| {
            let (part, on_bus) =
                (low..self.bits.end.min(low + 8), self.low_bit + low - self.bits.start);
            (part.clone(), on_bus..on_bus + part.len() as u32)
        })
    }
}

/// Cuts a register at the word boundaries.
pub fn slices(csr: &Csr, mut address: u64, bits: u32) -> Vec<Slice> {
    let mut slices = Vec::new();
    let mut low = 0;
    while low < bits {
        let low_bit = low_bit(csr, address);
        let room = csr.data_bits() - low_bit;
        slices.push(Slice { address, low_bit, bits: low..bits.min(low + room) });
        (address, low) = (address + u64::from(room / 8), low + room);
    }
    slices
}

/// Where this byte lies in its word.
fn low_bit(csr: &Csr, byte: u64) -> u32 {
    (byte % csr.word_bytes) as u32 * 8
}

impl<'a> Decoder<'a> {
    pub fn new(csr: &'a Csr) -> Self {
        Self { csr, rows: BTreeMap::new(), used_writedata: 0 }
    }

    pub fn wires(&self) -> DecoderWires {
        let (address_bits, lanes) = (self.csr.address_bits, self.csr.word_bytes as u32);
        let declare = |bits, name: &str| format!("wire {:6} {name}", range(bits));
        let parts = [("row", COLUMN_BITS..address_bits), ("column", 0..COLUMN_BITS)];
        let mut wires = Vec::from(parts.map(|(name, bits)| {
            (declare(bits.len() as u32, name), select("bus_address", address_bits, bits))
        }));
        wires.extend(self.rows.keys().map(|&row| {
            let is_written = format!("bus_write && {}", self.is_row(row));
            (
                declare(lanes, &lanes_of(row)),
                format!("{{{lanes}{{{is_written}}}}} & bus_byteenable"),
            )
        }));
        DecoderWires { wires }
    }

    /// It holds while the word of this byte is addressed.
    pub fn is_addressed(&self, byte: u64) -> String {
        format!("{} ? {} : 1'b0", self.is_row(self.row(byte)), self.is_column(byte))
    }

    /// A write that gives one bit of the byte at this address this level.
    pub fn writes_bit(&mut self, byte: u64, bit: u32, level: bool) -> String {
        let low = low_bit(self.csr, byte) + bit;
        self.take(byte, low..low + 1);
        let (enable, data) =
            (format!("{}[{}]", lanes_of(self.row(byte)), low / 8), format!("bus_writedata[{low}]"));
        let negation = if level { "" } else { "!" };
        format!("{} && {enable} && {negation}{data}", self.is_column(byte))
    }

    /// How the host writes one slice of a register that is `width` bits wide.
    pub fn write(&mut self, register: &str, width: u32, slice: &Slice) -> HostWrite {
        slice.lanes().for_each(|(_, on_bus)| self.take(slice.address, on_bus));
        HostWrite {
            condition: self.is_column(slice.address),
            enables: lanes_of(self.row(slice.address)),
            register: register.into(),
            width,
            slice: slice.clone(),
        }
    }

    /// The enables of a slice's bytes, which count while its column is addressed.
    pub fn enables(&self, slice: &Slice) -> String {
        let lanes = slice.low_bit / 8..(slice.low_bit + slice.bits.len() as u32).div_ceil(8);
        select(&lanes_of(self.row(slice.address)), self.csr.word_bytes as u32, lanes)
    }

    pub fn use_all_writedata(&mut self) {
        self.used_writedata = u64::MAX;
    }

    pub fn unused_signals(&self) -> Vec<String> {
        let gaps = |signal: &str, width: u32, used: u64| {
            let unused = runs_of_ones(!used & u64::MAX >> (64 - width));
            Vec::from_iter(unused.map(|run| select(signal, width, run)))
        };
        let mut unused = gaps("bus_writedata", self.csr.data_bits(), self.used_writedata);
        if self.rows.is_empty() {
            unused.extend(["bus_write", "bus_byteenable"].map(String::from));
        }
        for (&row, &used) in &self.rows {
            unused.extend(gaps(&lanes_of(row), self.csr.word_bytes as u32, used));
        }
        unused
    }

    /// Notes the use of bits that lie in one lane of this byte's word.
    fn take(&mut self, byte: u64, bits: Range<u32>) {
        let (row, lane) = (self.row(byte), bits.start / 8);
        *self.rows.entry(row).or_default() |= 1 << lane;
        self.used_writedata |= ((1 << bits.len()) - 1) << bits.start;
    }

    fn row(&self, byte: u64) -> u64 {
        (byte / self.csr.word_bytes) >> COLUMN_BITS
    }

    fn is_row(&self, row: u64) -> String {
        format!("row == {}", hex_literal(self.csr.address_bits - COLUMN_BITS, row))
    }

    pub fn is_column(&self, byte: u64) -> String {
        let column = byte / self.csr.word_bytes % (1 << COLUMN_BITS);
        format!("column == {}", hex_literal(COLUMN_BITS, column))
    }
}

/// The wire that says which bytes of a word in this row are written.
fn lanes_of(row: u64) -> String {
    format!("row_{row:x}_lanes")
}
