//! A kernel's `memories`: Avalon-MM host ports.

use super::Word;
use super::global::Access;
use super::reader::Reader;
use super::shape::{DESCRIPTION, Form, Key, NAME, Shape};
use super::yaml::Node;

/// Avalon's `burstcount` has at most 11 bits.
const MAX_BURST: u64 = 1024;
const MAX_ADDRESS_BITS: u64 = 64;
/// The data widths that Avalon-MM allows.
const DATA_WIDTHS: [u32; 8] = [8, 16, 32, 64, 128, 256, 512, 1024];

pub struct Memory<'a> {
    pub name: Word<'a>,
    pub description: &'a str,
    pub data_bits: Option<u32>,
    pub address_bits: Option<u32>,
    pub access: Access,
    pub max_burst: u32,
}

pub(super) const MEMORY: Shape = Shape {
    what: "a memory",
    example: "{name: ddr, data_width: 64, address_width: 32}",
    keys: &[
        NAME,
        DESCRIPTION,
        Key::new(
            "data_width",
            Form::Choice(|| DATA_WIDTHS.map(|bits| bits.to_string()).into()),
            "The data width, in bits.",
        )
        .required(),
        Key::new(
            "address_width",
            Form::Integer(1, MAX_ADDRESS_BITS),
            "The width of the byte address, in bits.",
        )
        .required(),
        Access::key("access", "Whether the kernel reads it, writes it, or both."),
        Key::new("max_burst", Form::Integer(1, MAX_BURST), "The maximum burst length, in words.")
            .default("1"),
    ],
};

pub(super) fn read<'a>(reader: &mut Reader<'a, '_>, node: &'a Node) -> Option<Memory<'a>> {
    let fields = reader.fields(node, &MEMORY)?;
    let widths = DATA_WIDTHS.map(|bits| (bits, bits));
    let data_bits = reader
        .required(&fields, "data_width")
        .and_then(|_| reader.choice(&fields, "data_width", &widths))
        .map(|chosen| chosen.value);
    // This is a byte address, so it must be wide enough to select any byte of a word.
    let least = data_bits.map_or(1, |bits| (bits / 8).ilog2().max(1));
    let address_bits = reader
        .required(&fields, "address_width")
        .and_then(|node| reader.integer(node, "address_width", least.into()..=MAX_ADDRESS_BITS));
    Some(Memory {
        description: reader.description(&fields),
        data_bits,
        address_bits: address_bits.map(|bits| bits as u32),
        access: Access::read(reader, &fields, "access"),
        max_burst: reader.optional_integer(&fields, "max_burst").unwrap_or(1) as u32,
        name: reader.required_name(&fields)?,
    })
}
