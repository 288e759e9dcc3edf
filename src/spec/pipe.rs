//! The `pipes` list.

use super::Word;
use super::end::{self, End, Side};
use super::reader::{Reader, Shape};
use super::yaml::Node;
use crate::text::{Located, Span};
use crate::value::{MAX_BITS, Type};

pub const MAX_CAPACITY: u64 = 1 << 24;

pub struct Pipe<'a> {
    pub name: Word<'a>,
    pub description: &'a str,
    pub ty: Option<Type>,
    pub min_capacity: Located<u32>,
    /// Where `packets: true` stands, if it does.
    pub packets: Option<Span>,
    /// Where `uses_empty: true` stands, if it does.
    pub uses_empty: Option<Span>,
    pub bits_per_symbol: Option<Located<u32>>,
    pub from: Option<End<'a>>,
    pub to: Option<End<'a>>,
}

const PIPE: Shape = Shape {
    what: "a pipe",
    example: "{name: pixels, type: u8, from: avalon_st, to: my_kernel}",
    keys: &[
        "name",
        "description",
        "type",
        "from",
        "to",
        "min_capacity",
        "packets",
        "bits_per_symbol",
        "uses_empty",
    ],
};

pub(super) fn read<'a>(reader: &mut Reader<'a, '_>, node: &'a Node) -> Option<Pipe<'a>> {
    let fields = reader.fields(node, &PIPE)?;
    let min_capacity = reader.optional_integer(&fields, "min_capacity", 0..=MAX_CAPACITY);
    let symbol = reader.located_integer(&fields, "bits_per_symbol", 1..=MAX_BITS.into());
    let mut end = |key, side| {
        let node = reader.required(&fields, key)?;
        end::read(reader, node, side)
    };
    Some(Pipe {
        from: end("from", Side::Entering),
        to: end("to", Side::Leaving),
        description: reader.description(&fields),
        ty: reader.data_type(&fields),
        min_capacity: Located {
            value: min_capacity.unwrap_or(0) as u32,
            span: fields.key_span("min_capacity").unwrap_or(fields.span),
        },
        packets: reader.flag_at(&fields, "packets", true),
        uses_empty: reader.flag_at(&fields, "uses_empty", true),
        bits_per_symbol: symbol.map(|bits| Located { value: bits.value as u32, span: bits.span }),
        name: reader.required_name(&fields)?,
    })
}
