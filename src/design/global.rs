//! A register that outlives runs, shared by the host and any kernels.

use super::registers::Register;
use crate::text::Span;

#[derive(Clone, Debug)]
pub struct Global {
    pub name: String,
    pub origin: Span,
    pub description: String,
    pub register: Register,
    /// The kernels that see its value, the writer among them, as indexes in spec order.
    pub readers: Vec<usize>,
    pub writer: Option<usize>,
}
