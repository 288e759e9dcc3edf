//! An Avalon-MM host port of a kernel, which the shell passes through.

use super::registers::Access;
use crate::text::Span;

#[derive(Clone, Debug)]
pub struct Memory {
    pub name: String,
    pub origin: Span,
    pub description: String,
    pub data_bits: u32,
    /// The address counts bytes.
    pub address_bits: u32,
    pub access: Access,
    pub max_burst: u32,
}
