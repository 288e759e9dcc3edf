//! What the targets in `fuzz/` call. It is not part of the public API.
//!
//! Each function takes any bytes, panics only on a bug in cragen, and returns whether the reader
//! accepted them.

mod autodiscovery;
mod data;
mod record;
mod scratch;
mod spec;
#[cfg(test)]
mod tests;
mod verilog;

pub use autodiscovery::autodiscovery;
pub use data::data;
pub use record::record;
pub use spec::spec;
pub use verilog::verilog;
