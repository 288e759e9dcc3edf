//! A module's port, whichever tool has read it.

use super::ir;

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
