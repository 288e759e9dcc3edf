//! Writes files safely: under a lock, never in part, and with a clear error when the disk is full.

mod full;
mod lock;
pub mod step;

use std::io;
use std::path::{Path, PathBuf};

pub use full::{explain, explain_in, require_room};
pub use lock::Lock;
pub use step::{drafted_name, write_together};

/// A file operation that failed.
#[derive(Debug, thiserror::Error)]
#[error("cannot {verb} `{}`: {cause}", path.display())]
pub struct Error {
    verb: &'static str,
    path: PathBuf,
    cause: io::Error,
}

pub fn io_error(verb: &'static str, path: &Path) -> impl FnOnce(io::Error) -> Error {
    move |cause| Error { verb, path: path.into(), cause }
}
