//! The one writer of an output folder. It plans every change first, so a refusal changes nothing.

mod apply;
mod contents;
mod owner;
mod plan;
mod read;
pub mod record;
pub mod report;
pub mod sources;
mod stubs;
#[cfg(test)]
mod tests;

use std::path::{Path, PathBuf};
use std::{fmt, io};

use crate::disk;
pub use owner::require_own_for_board;
pub use plan::Plan;
use record::RecordError;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Io(#[from] disk::Error),
    #[error("cannot use the record `{}`: {cause}", path.display())]
    Record { path: PathBuf, cause: RecordError },
    #[error("`{}` {obstacle}", path.display())]
    InTheWay { path: PathBuf, obstacle: Obstacle },
    #[error(
        "`{}` holds the design `{found}`, not `{wanted}`\n\
         help: write to another folder with -o, or use --force to replace `{found}`",
        folder.display()
    )]
    OtherDesign { folder: PathBuf, found: String, wanted: String },
}

fn io_error(verb: &'static str, path: &Path) -> impl FnOnce(io::Error) -> Error {
    move |cause| disk::io_error(verb, path)(cause).into()
}

/// What a plan does with one path.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    Unchanged,
    Create,
    Update,
    /// cragen wrote it, and the design no longer needs it.
    Remove,
    /// The user has edited or replaced it, so it is left alone.
    Keep,
    Refuse(Obstacle),
}

/// Why a file in the way may not be replaced.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Obstacle {
    Edited,
    Foreign,
    Source,
    NotAFile,
    NotAFolder,
}

impl Obstacle {
    pub fn reason(self) -> &'static str {
        match self {
            Self::Edited => "has been edited since cragen wrote it",
            Self::Foreign => "was not written by cragen",
            Self::Source => "is the spec, or one of the spec's `sources` or data files",
            Self::NotAFile => "is a folder or a device, but cragen needs to write a file there",
            Self::NotAFolder => "is a file, but cragen needs a folder there",
        }
    }
}

impl fmt::Display for Obstacle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let other_way = match self {
            Self::Edited | Self::Foreign => "use --force to replace it",
            Self::Source | Self::NotAFile | Self::NotAFolder => "write to another folder with -o",
        };
        write!(f, "{}; move it away, or {other_way}", self.reason())
    }
}
