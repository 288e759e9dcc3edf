//! A module's port, whichever tool has read it.

use super::{Location, ir};

/// A port of a module, as its Verilog declares it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DeclaredPort {
    pub name: String,
    pub direction: ir::Direction,
    pub bits: u32,
}

impl From<&ir::Port> for DeclaredPort {
    fn from(port: &ir::Port) -> Self {
        Self { name: port.name.clone(), direction: port.direction, bits: port.bits }
    }
}

/// A port with the structure of its type, which only the built-in front end can tell.
#[derive(Clone, Debug)]
pub struct TypedPort {
    pub name: String,
    pub direction: ir::Direction,
    pub ty: PackedType,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PackedType {
    pub bits: u32,
    pub is_signed: bool,
    pub parts: Parts,
}

/// What a packed type is made of. `name` is that of its `typedef`, if it has one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Parts {
    /// Also a union, and an array whose lowest element is not element 0.
    Bits,
    Elements(Box<PackedType>),
    /// From the lowest bits up, so the last member that the Verilog declares is first.
    Members {
        name: Option<String>,
        members: Vec<(String, PackedType)>,
    },
    Values {
        name: Option<String>,
        values: Vec<(String, i64)>,
    },
}

/// A port that is not a vector of bits.
#[derive(Debug)]
pub struct UnpackedPort {
    pub name: String,
    /// Like "an interface".
    pub kind: &'static str,
    pub at: Location,
}

impl PackedType {
    pub fn unsigned(bits: u32) -> Self {
        Self { bits, is_signed: false, parts: Parts::Bits }
    }
}

impl From<DeclaredPort> for TypedPort {
    fn from(DeclaredPort { name, direction, bits }: DeclaredPort) -> Self {
        Self { name, direction, ty: PackedType::unsigned(bits) }
    }
}
