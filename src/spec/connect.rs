//! A kernel's `connect` and `assign`, which join the ports of an existing module to the shell.

use super::Word;
use super::reader::{Fields, Reader};
use super::shape::{Form, Key, Shape};
use super::term::{Path, Term};
use super::yaml::{Kind, Node};
use crate::diagnostic::Code;
use crate::text::{Located, Span, quoted};

#[derive(Default)]
pub struct Joins<'a> {
    /// The location of the first of the two keys, if the kernel has either.
    pub span: Option<Span>,
    /// By the module's port.
    pub connect: Vec<(Word<'a>, Located<Items<'a>>)>,
    pub assign: Vec<(Located<Path<'a>>, Located<Items<'a>>)>,
}

/// The parts of a concatenation, highest first. There is at least one.
pub type Items<'a> = Vec<Located<Item<'a>>>;

pub enum Item<'a> {
    Term(Term<'a>),
    Open,
    Export,
    /// The module has no such port.
    Absent,
    Wire(Word<'a>),
}

pub(super) const CONNECT: Key = Key::new(
    "connect",
    Form::ByName(&Form::OneOrMore(&Form::TextOrMap(&WIRE))),
    "What each of the module's ports is joined to: a signal, an expression, a number, `open`, `export`, a wire or a list.",
);
pub(super) const ASSIGN: Key = Key::new(
    "assign",
    Form::ByName(&Form::OneOrMore(&Form::Text)),
    "An expression for each signal that the shell reads, and that no output drives directly.",
);

const USE_A_LIST: &str = "write a concatenation as a YAML list, highest first, as in `[a, b]`";

const WIRE: Shape = Shape {
    what: "a wire",
    example: "{wire: idle}",
    keys: &[
        Key::new("wire", Form::Name, "The name by which expressions read this output.").required()
    ],
};

impl<'a> Joins<'a> {
    /// The names of all the signals that it uses.
    pub fn names(&self) -> impl Iterator<Item = &'a str> {
        let lists = self.connect.iter().map(|(_, items)| items);
        let items = lists.chain(self.assign.iter().map(|(_, items)| items));
        let read = items.flat_map(|items| &items.value).flat_map(|item| match &item.value {
            Item::Term(term) => term.names(),
            Item::Open | Item::Export | Item::Absent | Item::Wire(_) => Vec::new(),
        });
        read.chain(self.assign.iter().map(|(target, _)| target.value.name))
    }
}

pub(super) fn read<'a>(reader: &mut Reader<'a, '_>, kernel: &Fields<'a>) -> Joins<'a> {
    let mut pairs = |key: Key, example| {
        let pairs = kernel.get(key.name).and_then(|node| reader.pairs(node, "a map", example));
        pairs.into_iter().flatten()
    };
    let (connect, assign) = (pairs(CONNECT, "{i_clk: clock}"), pairs(ASSIGN, "{busy: ~idle}"));
    let connect = Vec::from_iter(connect.filter_map(|(port, node)| {
        reader.check_verilog_name(&port)?;
        let items = read_items(reader, &port, node)?;
        Some((port, items))
    }));
    let assign = assign.filter_map(|(target, node)| {
        let (path, items) = (read_target(reader, &target), read_items(reader, &target, node));
        Some((Located { value: path?, span: target.span }, items?))
    });
    let span = kernel.key_span(CONNECT.name).or(kernel.key_span(ASSIGN.name));
    Joins { span, connect, assign: assign.collect() }
}

fn read_target<'a>(reader: &mut Reader<'a, '_>, target: &Word<'a>) -> Option<Path<'a>> {
    let Term::Path(path) = read_term(reader, target)? else {
        let message = format!("cannot assign to {}", quoted(target.value));
        let help = "name a signal that the shell reads, or a part of one";
        reader.errors.add(Code::Expression, target.span, message, help);
        return None;
    };
    Some(path)
}

fn read_items<'a>(
    reader: &mut Reader<'a, '_>,
    key: &Word<'a>,
    node: &'a Node,
) -> Option<Located<Items<'a>>> {
    let nodes = match &node.kind {
        Kind::List(items) => items.as_slice(),
        Kind::Null => &[],
        Kind::Text(_) | Kind::Literal | Kind::Map(_) => std::slice::from_ref(node),
    };
    if let Kind::List(_) = node.kind {
        reader.refuse_dropped_not(node)?;
    }
    if nodes.is_empty() {
        // In `port: !resetn`, the value is a tag, and that has been reported.
        let after = reader.text.get(key.span.end..).unwrap_or_default();
        if after.trim_start_matches([':', ' ']).starts_with('!') && reader.errors.has_errors() {
            return None;
        }
        let message = format!("{} is joined to nothing", quoted(key.value));
        let help = "give it a signal or a number, or write `open` for an output that is not used";
        reader.errors.add(Code::Empty, key.span, message, help);
        return None;
    }
    let item = |node: &'a Node| Some(Located { value: read_item(reader, node)?, span: node.span });
    let items = Vec::from_iter(nodes.iter().map(item));
    Some(Located { value: items.into_iter().collect::<Option<_>>()?, span: node.span })
}

fn read_item<'a>(reader: &mut Reader<'a, '_>, node: &'a Node) -> Option<Item<'a>> {
    reader.refuse_dropped_not(node)?;
    if let Kind::Map(pairs) = &node.kind {
        if pairs.iter().all(|(_, value)| matches!(value.kind, Kind::Null)) {
            reader.errors.add(
                Code::WrongKind,
                node.span,
                "YAML reads these braces as a map",
                USE_A_LIST,
            );
            return None;
        }
        let fields = reader.fields(node, &WIRE)?;
        let name = reader.required(&fields, "wire")?;
        return reader.name(name).map(Item::Wire);
    }
    let text = reader.scalar(node, "a signal, an expression or a number")?;
    match text.value {
        "open" => Some(Item::Open),
        "export" => Some(Item::Export),
        "none" => Some(Item::Absent),
        _ => read_term(reader, &text).map(Item::Term),
    }
}

fn read_term<'a>(reader: &mut Reader<'a, '_>, text: &Word<'a>) -> Option<Term<'a>> {
    let refuse = |reason| {
        let help = match text.value.starts_with('{') {
            true => USE_A_LIST,
            false => {
                "use signals and numbers, with `.field`, `[index]`, `[high:low]`, `~`, `&`, `|` and parentheses"
            }
        };
        let message = format!("cannot read {}: {reason}", quoted(text.value));
        reader.errors.add(Code::Expression, text.span, message, help);
    };
    Term::parse(text.value).map_err(refuse).ok()
}
