//! One port of a module.

use std::fmt;

use super::expr::Signal;
use crate::text::Span;
use crate::value::Type;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Direction {
    Input,
    Output,
    /// Only an exported port can be one.
    Inout,
}

impl Direction {
    pub fn flipped(self) -> Self {
        match self {
            Self::Input => Self::Output,
            Self::Output => Self::Input,
            Self::Inout => Self::Inout,
        }
    }

    pub fn word(self) -> &'static str {
        match self {
            Self::Input => "input",
            Self::Output => "output",
            Self::Inout => "inout",
        }
    }
}

impl fmt::Display for Direction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.word())
    }
}

#[derive(Clone, Debug)]
pub struct Port {
    pub name: String,
    pub direction: Direction,
    pub bits: u32,
    /// The type of the value that it carries, if it has one from the spec. AXI may pad that to bytes.
    pub ty: Option<Type>,
    /// The name in the spec that this port's name was made from, if any.
    pub origin: Option<Span>,
}

impl Port {
    pub fn new(name: impl Into<String>, direction: Direction, bits: u32) -> Self {
        Self { name: name.into(), direction, bits, ty: None, origin: None }
    }

    pub fn typed(name: impl Into<String>, direction: Direction, ty: &Type) -> Self {
        Self { ty: Some(ty.clone()), ..Self::new(name, direction, ty.bits()) }
    }

    pub fn of(signal: Signal, direction: Direction) -> Self {
        Self::new(signal.name, direction, signal.bits)
    }

    pub fn named_at(self, origin: Span) -> Self {
        Self { origin: Some(origin), ..self }
    }

    /// The same port, as the other side of the connection has it.
    pub fn flipped(self) -> Self {
        Self { direction: self.direction.flipped(), ..self }
    }

    pub fn signal(&self) -> Signal {
        Signal::new(&self.name, self.bits)
    }

    /// `[7:0]`, or nothing for a single bit.
    pub fn range(&self) -> String {
        range(self.bits)
    }
}

/// The range in the declaration of a Verilog signal.
pub fn range(bits: u32) -> String {
    if bits == 1 { String::new() } else { format!("[{}:0]", bits - 1) }
}
