//! A register that outlives runs, shared by the host and any kernels.

use super::regmap::{Access, Atomicity, Source};
use crate::text::Span;
use crate::value::{Type, Value};

#[derive(Clone, Debug)]
pub struct Global {
    pub name: String,
    pub origin: Span,
    pub description: String,
    pub ty: Type,
    pub host_access: Access,
    /// Its value after reset. It fits the type.
    pub init: Value,
    pub atomicity: Atomicity,
    /// The link to its register in the map.
    pub register: Source,
    /// The kernels that see its value, the writer among them, as indexes in spec order.
    pub readers: Vec<usize>,
    pub writer: Option<usize>,
}
