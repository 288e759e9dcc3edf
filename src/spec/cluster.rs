//! A kernel's `cluster`: a fixed-latency pipeline, for which the shell handles every handshake.

use super::Word;
use super::reader::Reader;
use super::shape::{Form, Key, Shape};
use super::yaml::Node;
use crate::diagnostic::Code;
use crate::text::{Located, Span, quoted};
use crate::value::Value;

pub const MAX_LATENCY: u32 = 4096;

pub struct Cluster<'a> {
    pub latency: Located<u32>,
    /// The location of `stall_enable: true`, if the spec has it.
    pub stall_enable: Option<Span>,
    pub iterations: Option<Located<Iterations<'a>>>,
    /// The location of `pipelined: true`, if the spec has it.
    pub pipelined: Option<Span>,
}

pub enum Iterations<'a> {
    Fixed(u64),
    Argument(Word<'a>),
}

pub(super) const CLUSTER: Shape = Shape {
    what: "a cluster",
    example: "{latency: 4, stall_enable: false, iterations: count}",
    keys: &[
        Key::new(
            "latency",
            Form::Integer(0, MAX_LATENCY as u64),
            "Pipeline depth: the enabled clock edges from an input to its results, including the edge that samples the input. It is 0 for a module with no clock.",
        )
        .required(),
        Key::new(
            "stall_enable",
            Form::Flag,
            "If true, backpressure stalls the pipeline through `enable`. If false, an exit FIFO stores the results in flight.",
        )
        .default("false"),
        Key::new(
            "iterations",
            Form::IntegerOrName,
            "The number of items in a run: a constant, or the name of an argument.",
        )
        .default("1"),
        Key::new(
            "pipelined",
            Form::Flag,
            "Accept a new run every cycle. Needs streaming control and one iteration.",
        )
        .default("false"),
    ],
};

pub(super) fn read<'a>(reader: &mut Reader<'a, '_>, node: &'a Node) -> Option<Cluster<'a>> {
    let fields = reader.fields(node, &CLUSTER)?;
    let latency = reader.required_integer(&fields, "latency");
    Some(Cluster {
        latency: latency.map_or(Located { value: 1, span: node.span }, |it| Located {
            value: it.value as u32,
            span: it.span,
        }),
        stall_enable: reader.flag_at(&fields, "stall_enable", true),
        iterations: fields.get("iterations").and_then(|node| read_iterations(reader, node)),
        pipelined: reader.flag_at(&fields, "pipelined", true),
    })
}

fn read_iterations<'a>(
    reader: &mut Reader<'a, '_>,
    node: &'a Node,
) -> Option<Located<Iterations<'a>>> {
    let text = reader.scalar(node, "a number or an argument's name")?;
    let span = text.span;
    if text.value.starts_with(|c: char| c.is_ascii_alphabetic()) {
        return Some(Located { value: Iterations::Argument(text), span });
    }
    // A negative count means zero items, as it does when an argument gives the count.
    let number = text.value.parse::<Value>().ok();
    let count = number.and_then(|number| number.to_u64().or(number.to_i64().map(|_| 0)));
    if count.is_none() {
        let message = format!("`iterations` cannot be {}", quoted(text.value));
        reader.errors.add(
            Code::OutOfRange,
            span,
            message,
            "use a whole number that fits 64 bits, or an argument's name",
        );
    }
    Some(Located { value: Iterations::Fixed(count?), span })
}
