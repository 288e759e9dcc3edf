//! Why an engine cannot build or start a simulator.

use std::io;

use crate::Diagnostics;
use crate::tools::MissingTools;
use crate::verilog::verilator;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    MissingTools(#[from] MissingTools),
    /// An error at a known place in the Verilog.
    #[error(transparent)]
    Verilog(#[from] Diagnostics),
    /// Any other reason why the design does not compile.
    #[error("{0}")]
    Build(String),
    /// The design's RAMs need more memory than a simulation may use.
    #[error("{0}")]
    TooLarge(String),
    #[error(transparent)]
    Io(#[from] io::Error),
}

impl From<verilator::Error> for Error {
    fn from(error: verilator::Error) -> Self {
        match error {
            verilator::Error::Io(error) => Self::Io(error),
            other => Self::Build(other.to_string()),
        }
    }
}
