//! The `pipes` list.

use super::Word;
use super::end::{self, End, Side};
use super::reader::Reader;
use super::shape::{ATOMIC, DESCRIPTION, Form, Key, NAME, Shape, TYPE};
use super::yaml::Node;
use crate::text::{Located, Span};
use crate::value::{MAX_BITS, Type};

pub const MAX_CAPACITY: u64 = 1 << 24;

pub struct Pipe<'a> {
    pub name: Word<'a>,
    pub description: &'a str,
    pub ty: Option<Type>,
    pub min_capacity: Located<u32>,
    /// The location of `packets: true`, if the spec has it.
    pub packets: Option<Span>,
    /// The location of `uses_empty: true`, if the spec has it.
    pub uses_empty: Option<Span>,
    /// The location of `check_framing: false`, if the spec has it.
    pub unchecked_framing: Option<Span>,
    pub bits_per_symbol: Option<Located<u32>>,
    pub from: Option<End<'a>>,
    pub to: Option<End<'a>>,
    pub atomic: Option<Located<bool>>,
}

pub(super) const PIPE: Shape = Shape {
    what: "a pipe",
    example: "{name: pixels, type: u8, from: avalon_st, to: my_kernel}",
    keys: &[
        NAME,
        DESCRIPTION,
        TYPE,
        Key::new(
            "from",
            end::FORM,
            "The pipe's source: a kernel, a protocol, or a map with properties.",
        )
        .required(),
        Key::new(
            "to",
            end::FORM,
            "The pipe's sink: a kernel, a protocol, or a map with properties.",
        )
        .required(),
        Key::new(
            "min_capacity",
            Form::Integer(0, MAX_CAPACITY),
            "The minimum number of beats that the pipe buffers while its sink is stalled.",
        )
        .default("0"),
        Key::new("packets", Form::Flag, "Adds start-of-packet and end-of-packet signals.")
            .default("false"),
        Key::new(
            "check_framing",
            Form::Flag,
            "If false, packet marks pass unjudged, for a kernel that never ends a packet.",
        )
        .default("true"),
        Key::new(
            "bits_per_symbol",
            Form::Integer(1, MAX_BITS as u64),
            "The symbol width, which `empty` and symbol order use. The default is 8, if that divides the beat.",
        ),
        Key::new(
            "uses_empty",
            Form::Flag,
            "Adds `empty`: the number of unused symbols in a packet's last beat.",
        )
        .default("false"),
        ATOMIC,
    ],
};

pub(super) fn read<'a>(reader: &mut Reader<'a, '_>, node: &'a Node) -> Option<Pipe<'a>> {
    let fields = reader.fields(node, &PIPE)?;
    let min_capacity = reader.optional_integer(&fields, "min_capacity");
    let symbol = reader.located_integer(&fields, "bits_per_symbol");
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
        unchecked_framing: reader.flag_at(&fields, "check_framing", false),
        bits_per_symbol: symbol.map(|bits| Located { value: bits.value as u32, span: bits.span }),
        atomic: reader.flag(&fields, "atomic"),
        name: reader.required_name(&fields)?,
    })
}
