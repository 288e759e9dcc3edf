//! What a driver knows of a design.

use crate::csr::Version;
use crate::value::Type;

/// The names, types and addresses of a design's registers. It holds nothing else of the spec.
///
/// [`Design::register_map`](crate::Design::register_map) gives one.
#[derive(Clone, Debug)]
pub struct RegisterMap {
    pub(crate) version: &'static Version,
    pub(crate) kernels: Vec<KernelMap>,
    pub(crate) writable_pipes: Vec<Field>,
    pub(crate) readable_pipes: Vec<Field>,
}

#[derive(Clone, Debug)]
pub(crate) struct KernelMap {
    pub name: String,
    pub base: u64,
    /// In address order.
    pub args: Vec<Field>,
}

#[derive(Clone, Debug)]
pub(crate) struct Field {
    pub name: String,
    pub ty: Type,
    pub address: u64,
}
