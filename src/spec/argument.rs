//! The values of a run: a kernel's `args` and its `results`.

use super::Word;
use super::reader::Reader;
use super::shape::{ATOMIC, DESCRIPTION, Form, Key, NAME, Shape, TYPE, words};
use super::yaml::Node;
use crate::text::Located;
use crate::value::{Type, Value};

/// Half the limit on all registers, so that a block with such an offset can still exist.
const MAX_OFFSET: u64 = 2 << 20;

pub struct Argument<'a> {
    pub name: Word<'a>,
    pub description: &'a str,
    pub ty: Option<Type>,
    pub interface: Option<Interface>,
    pub atomic: Option<Located<bool>>,
    pub init: Option<Located<Value>>,
    pub offset: Option<Located<u64>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Interface {
    Csr,
    Conduit,
}

pub struct RunResult<'a> {
    pub name: Word<'a>,
    pub description: &'a str,
    pub ty: Option<Type>,
}

const INTERFACES: [(&str, Interface); 2] =
    [("csr", Interface::Csr), ("conduit", Interface::Conduit)];

pub(super) const ARGUMENT: Shape = Shape {
    what: "an argument",
    example: "{name: limit, type: u8}",
    keys: &[
        NAME,
        TYPE,
        DESCRIPTION,
        Key::new(
            "interface",
            Form::Choice(|| words(&INTERFACES)),
            "A register (`csr`), or a port (`conduit`, the default under streaming control).",
        ),
        ATOMIC,
        Key::new("init", Form::Value, "The register's value after reset.").default("0"),
        Key::new(
            "offset",
            Form::Integer(0, MAX_OFFSET),
            "The register's byte from the start of the arguments. By default it follows the one before it.",
        ),
    ],
};

pub(super) const RESULT: Shape =
    Shape { what: "a result", example: "{name: sum, type: u32}", keys: &[NAME, TYPE, DESCRIPTION] };

pub(super) fn read<'a>(reader: &mut Reader<'a, '_>, node: &'a Node) -> Option<Argument<'a>> {
    let fields = reader.fields(node, &ARGUMENT)?;
    let ty = reader.data_type(&fields);
    let init = reader.initial_value(&fields, ty.as_ref()).zip(fields.key_span("init"));
    Some(Argument {
        interface: reader.choice(&fields, "interface", &INTERFACES).map(|choice| choice.value),
        atomic: reader.flag(&fields, "atomic"),
        description: reader.description(&fields),
        ty,
        init: init.map(|(value, span)| Located { value, span }),
        offset: reader.located_integer(&fields, "offset"),
        name: reader.required_name(&fields)?,
    })
}

pub(super) fn read_result<'a>(
    reader: &mut Reader<'a, '_>,
    node: &'a Node,
) -> Option<RunResult<'a>> {
    let fields = reader.fields(node, &RESULT)?;
    Some(RunResult {
        description: reader.description(&fields),
        ty: reader.data_type(&fields),
        name: reader.required_name(&fields)?,
    })
}
