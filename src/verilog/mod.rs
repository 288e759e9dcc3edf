//! The front end: reads Verilog, the user's and cragen's alike, and elaborates it.

mod elaborate;
mod error;
pub mod includes;
pub mod ir;
mod language;
pub mod limits;
pub mod logic;
mod memory_files;
mod parameters;
mod parsed;
mod port;
pub mod read;
pub mod search_path;
mod source;
mod stack;
mod synthesis;
pub mod verilator;

pub use elaborate::Elaborator;
pub use error::{Cause, Error, Files, Location, Result};
pub use language::{Language, languages};
pub use memory_files::MemoryFiles;
pub use parameters::{BadParameter, Override, ParameterKind, PortsError};
pub use parsed::Parsed;
pub use port::DeclaredPort;
pub use source::{Source, SpecOptions};
pub use stack::with_deep_stack;
pub use synthesis::as_synthesized;
