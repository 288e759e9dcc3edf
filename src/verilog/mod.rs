//! The front end: reads Verilog, the user's and cragen's alike, and elaborates it.

mod elaborate;
mod error;
pub mod includes;
pub mod ir;
mod language;
pub mod limits;
pub mod logic;
mod memory_files;
mod order;
mod parameters;
mod parsed;
mod port;
pub mod read;
pub mod search_path;
mod source;
mod stack;
mod synthesis;
pub mod verilator;

pub use elaborate::{Elaborator, Outline, PartialDesign};
pub use error::{Cause, Error, Files, Location, Result};
pub use language::{Language, languages};
pub use memory_files::MemoryFiles;
pub use order::Needs;
pub use parameters::{BadParameter, Override, PortsError};
pub use parsed::Parsed;
pub use port::{DeclaredPort, PackedType, Parts, TypedPort, UnpackedPort};
pub use source::{Source, SpecOptions};
pub use stack::with_deep_stack;
pub use synthesis::as_synthesized;
