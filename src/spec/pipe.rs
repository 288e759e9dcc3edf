//! The `pipes` list, and the ends of a pipe.

use super::Word;
use super::reader::{Fields, Reader, Shape};
use super::yaml::{Kind, Node};
use crate::text::{Located, Span, quoted};
use crate::value::Type;

pub const MAX_CAPACITY: u64 = 1 << 24;
const MAX_READY_LATENCY: u64 = 64;
/// The most that the Avalon specification lists, though some of Intel's own ports go beyond it.
const USUAL_READY_LATENCY: u64 = 8;

pub const PROTOCOLS: [&str; 2] = ["avalon_st", "csr"];
const UNSUPPORTED_PROTOCOLS: [&str; 6] = [
    "axi_stream",
    "axi_streaming",
    "avalon_streaming",
    "avalon_streaming_uses_ready",
    "avalon_mm",
    "avalon_mm_uses_ready",
];

pub fn is_protocol(word: &str) -> bool {
    PROTOCOLS.contains(&word) || UNSUPPORTED_PROTOCOLS.contains(&word)
}

pub struct Pipe<'a> {
    pub name: Word<'a>,
    pub description: &'a str,
    pub ty: Option<Type>,
    pub min_capacity: Located<u32>,
    /// Where `packets: true` stands, if it does.
    pub packets: Option<Span>,
    pub from: Option<End<'a>>,
    pub to: Option<End<'a>>,
}

pub enum End<'a> {
    Kernel {
        kernel: Word<'a>,
        port: Option<Word<'a>>,
    },
    AvalonSt {
        ready_latency: u32,
        prefix: Option<Word<'a>>,
    },
    /// A register with no flag.
    Csr,
}

/// Which end of a pipe.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Entering,
    Leaving,
}

const PIPE: Shape = Shape {
    what: "a pipe",
    example: "{name: pixels, type: u8, from: avalon_st, to: my_kernel}",
    keys: &["name", "description", "type", "from", "to", "min_capacity", "packets", "uses_empty"],
    unsupported: &["bits_per_symbol"],
};

const END: Shape = Shape {
    what: "a pipe's end",
    example: "{protocol: avalon_st, ready_latency: 2}",
    keys: &[
        "protocol",
        "kernel",
        "port",
        "ready_latency",
        "prefix",
        "uses_valid",
        "uses_ready",
        "first_symbol_in_high_order_bits",
    ],
    unsupported: &[],
};

pub(super) fn read<'a>(reader: &mut Reader<'a, '_>, node: &'a Node) -> Option<Pipe<'a>> {
    let fields = reader.fields(node, &PIPE)?;
    reader.only_default(&fields, "uses_empty", false);
    let min_capacity = reader.optional_integer(&fields, "min_capacity", 0..=MAX_CAPACITY);
    Some(Pipe {
        description: reader.description(&fields),
        ty: reader.data_type(&fields),
        min_capacity: Located {
            value: min_capacity.unwrap_or(0) as u32,
            span: fields.key_span("min_capacity").unwrap_or(fields.span),
        },
        packets: reader.flag(&fields, "packets").filter(|flag| flag.value).map(|flag| flag.span),
        from: reader
            .required(&fields, "from")
            .and_then(|node| read_end(reader, node, Side::Entering)),
        to: reader.required(&fields, "to").and_then(|node| read_end(reader, node, Side::Leaving)),
        name: reader.required_name(&fields)?,
    })
}

fn read_end<'a>(reader: &mut Reader<'a, '_>, node: &'a Node, side: Side) -> Option<End<'a>> {
    let (word, fields, names_kernel) = if let Kind::Map(_) = node.kind {
        let fields = reader.fields(node, &END)?;
        let names_kernel = fields.get("kernel").is_some();
        let key = if names_kernel { "kernel" } else { "protocol" };
        (reader.required_scalar(&fields, key, "a name")?, fields, names_kernel)
    } else {
        let word = reader.scalar(node, "a kernel or a protocol")?;
        let names_kernel = !is_protocol(word.value);
        (word, Fields::none(node.span), names_kernel)
    };
    let span = word.span;
    let end = match word.value {
        _ if names_kernel => {
            allow_only(reader, &fields, "a kernel's end", &["kernel", "port"]);
            let port = fields.get("port").and_then(|node| reader.name(node));
            End::Kernel { kernel: word, port }
        }
        "avalon_st" => read_avalon_st(reader, &fields),
        "csr" => read_csr(reader, &fields, span, side),
        other if is_protocol(other) => {
            reader.faults.unsupported(
                span,
                format!("protocol {}", quoted(other)),
                "use `avalon_st` or `csr`",
            );
            return None;
        }
        other => {
            reader.faults.unknown(span, "protocol", other, PROTOCOLS);
            return None;
        }
    };
    Some(end)
}

/// Refuses each property that this kind of end lacks.
fn allow_only(reader: &mut Reader<'_, '_>, fields: &Fields<'_>, end: &str, allowed: &[&str]) {
    for key in END.keys.iter().filter(|key| !allowed.contains(key)) {
        if let Some(span) = fields.key_span(key) {
            let help = format!("remove it; {end} takes only `{}`", allowed.join("`, `"));
            reader.faults.error(span, format!("{end} has no `{key}`"), help);
        }
    }
}

fn read_avalon_st<'a>(reader: &mut Reader<'a, '_>, fields: &Fields<'a>) -> End<'a> {
    let allowed = [
        "protocol",
        "ready_latency",
        "prefix",
        "uses_valid",
        "uses_ready",
        "first_symbol_in_high_order_bits",
    ];
    allow_only(reader, fields, "an `avalon_st` end", &allowed);
    reader.only_default(fields, "uses_valid", true);
    reader.only_default(fields, "uses_ready", true);
    reader.only_default(fields, "first_symbol_in_high_order_bits", false);
    let ready_latency =
        reader.optional_integer(fields, "ready_latency", 0..=MAX_READY_LATENCY).unwrap_or(0);
    if let Some(node) = fields.get("ready_latency").filter(|_| ready_latency > USUAL_READY_LATENCY)
    {
        reader.faults.warning(
            node.span,
            format!(
                "ready latency {ready_latency} is above the {USUAL_READY_LATENCY} that Avalon lists"
            ),
            "check that the other side of this port really has it",
        );
    }
    End::AvalonSt {
        ready_latency: ready_latency as u32,
        prefix: fields.get("prefix").and_then(|node| reader.name(node)),
    }
}

fn read_csr<'a>(
    reader: &mut Reader<'a, '_>,
    fields: &Fields<'a>,
    span: Span,
    side: Side,
) -> End<'a> {
    allow_only(reader, fields, "a `csr` end", &["protocol", "uses_valid", "uses_ready"]);
    let (place, flag, other_half) = match side {
        Side::Entering => ("from", "uses_valid", "uses_ready"),
        Side::Leaving => ("to", "uses_ready", "uses_valid"),
    };
    let flagless =
        format!("for a plain register, write `{place}: {{protocol: csr, {flag}: false}}`");
    let has_flag = reader.flag(fields, flag).is_none_or(|flag| flag.value);
    if let Some(half) = reader.flag(fields, other_half).filter(|half| !half.value) {
        let message = format!(
            "a `csr` end under `{place}` cannot turn off `{other_half}`: its one flag is `{flag}`"
        );
        reader.faults.error(half.span, message, flagless);
    } else if has_flag {
        reader.faults.unsupported(span, "a `csr` end with its flag", flagless);
    }
    End::Csr
}
