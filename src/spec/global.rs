//! The `globals` list.

use std::fmt;

use super::Word;
use super::reader::{Fields, Reader};
use super::shape::{ATOMIC, DESCRIPTION, Form, Key, NAME, Shape, TYPE, words};
use super::yaml::Node;
use crate::value::{Type, Value};

pub struct Global<'a> {
    pub name: Word<'a>,
    pub description: &'a str,
    pub ty: Option<Type>,
    pub host_access: Access,
    pub init: Option<Value>,
    pub is_atomic: bool,
    pub readers: Vec<Word<'a>>,
    pub writer: Option<Word<'a>>,
}

/// What the host can do with a register, or a kernel with a memory. A write-only register reads as
/// 0, and a write to a read-only one is ignored.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    Read,
    Write,
    ReadWrite,
}

impl Access {
    pub(super) const fn key(name: &'static str, about: &'static str) -> Key {
        Key::new(name, Form::Choice(|| words(&Self::choices())), about).default("read_write")
    }

    fn choices() -> [(Self, Self); 3] {
        [Self::Read, Self::Write, Self::ReadWrite].map(|access| (access, access))
    }

    pub(super) fn read<'a>(reader: &mut Reader<'a, '_>, fields: &Fields<'a>, key: &str) -> Self {
        reader.choice(fields, key, &Self::choices()).map_or(Self::ReadWrite, |chosen| chosen.value)
    }

    pub fn reads(self) -> bool {
        self != Self::Write
    }

    pub fn writes(self) -> bool {
        self != Self::Read
    }

    fn word(self) -> &'static str {
        match self {
            Self::Read => "read",
            Self::Write => "write",
            Self::ReadWrite => "read_write",
        }
    }
}

impl fmt::Display for Access {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.word())
    }
}

pub(super) const GLOBAL: Shape = Shape {
    what: "a global",
    example: "{name: peak, type: u16, writer: my_kernel}",
    keys: &[
        NAME,
        DESCRIPTION,
        TYPE,
        Access::key("host_access", "Whether the host can read it, write it, or both."),
        Key::new("init", Form::Value, "Its value after reset.").default("0"),
        Key::new("readers", Form::OneOrMore(&Form::Name), "The kernels that read it."),
        Key::new("writer", Form::Name, "The one kernel that may write it."),
        ATOMIC,
    ],
};

pub(super) fn read<'a>(reader: &mut Reader<'a, '_>, node: &'a Node) -> Option<Global<'a>> {
    let fields = reader.fields(node, &GLOBAL)?;
    let ty = reader.data_type(&fields);
    let init = reader.initial_value(&fields, ty.as_ref());
    Some(Global {
        description: reader.description(&fields),
        ty,
        host_access: Access::read(reader, &fields, "host_access"),
        init,
        is_atomic: reader.flag_at(&fields, "atomic", false).is_none(),
        readers: reader.scalars(fields.get("readers"), "a kernel's name"),
        writer: fields.get("writer").and_then(|node| reader.scalar(node, "one kernel's name")),
        name: reader.required_name(&fields)?,
    })
}
