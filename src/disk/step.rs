//! The individual file operations on a folder. A run may die after any of them, or during one.
//!
//! A file is first written as a draft, a temporary file in the same folder, and then renamed, so a
//! reader never sees it half written. A draft's name is derived from the file's, so the next run
//! can find it. Callers must hold the [`Lock`](super::Lock).

use std::borrow::Cow;
use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::{Error, io_error};

const DRAFT_SUFFIX: &str = ".cragen-new";

pub enum Step<'a> {
    /// Writes the draft of this file, and makes its folder.
    Draft(PathBuf, Cow<'a, [u8]>),
    /// Waits until the draft of this file is on the disk.
    Flush(PathBuf),
    /// Renames the draft of the first path to the second path.
    Publish(PathBuf, PathBuf),
    /// Removes the draft of this file, if there is one.
    Discard(PathBuf),
    Remove(PathBuf),
    /// Removes a folder if it is empty.
    Prune(PathBuf),
}

impl Step<'_> {
    pub fn publish(path: &Path) -> Self {
        Self::Publish(path.into(), path.into())
    }

    pub fn take(&self) -> Result<(), Error> {
        match self {
            Self::Draft(path, content) => {
                write_new(&draft_of(path), content).map_err(io_error("write", path))
            }
            Self::Flush(path) => (File::options().write(true).open(draft_of(path)))
                .and_then(|draft| draft.sync_data())
                .map_err(io_error("write", path)),
            Self::Publish(drafted, path) => {
                fs::rename(draft_of(drafted), path).map_err(io_error("write", path))
            }
            Self::Discard(path) => remove(&draft_of(path)),
            Self::Remove(path) => remove(path),
            Self::Prune(folder) => {
                let _ = fs::remove_dir(folder);
                Ok(())
            }
        }
    }
}

pub fn draft_of(path: &Path) -> PathBuf {
    let mut name = OsString::from(".");
    name.push(path.file_name().unwrap_or_default());
    name.push(DRAFT_SUFFIX);
    path.with_file_name(name)
}

/// The name of the file whose draft has this name.
pub fn drafted_name(draft: &str) -> Option<&str> {
    draft.strip_prefix('.')?.strip_suffix(DRAFT_SUFFIX)
}

/// Writes a few files that have no record. None appears until all are drafted, and an error leaves
/// no draft. They are flushed, since without a hash no later run could detect damage from a power
/// cut.
pub fn write_together(files: &[(PathBuf, impl AsRef<[u8]>)]) -> Result<(), Error> {
    let discards = || files.iter().map(|(path, _)| Step::Discard(path.clone()));
    let drafts =
        files.iter().map(|(path, content)| Step::Draft(path.clone(), content.as_ref().into()));
    let flushes = files.iter().map(|(path, _)| Step::Flush(path.clone()));
    let publications = files.iter().map(|(path, _)| Step::publish(path));
    (discards().chain(drafts).chain(flushes).chain(publications).try_for_each(|step| step.take()))
        .inspect_err(|_| discards().for_each(|step| drop(step.take())))
}

fn write_new(path: &Path, content: &[u8]) -> io::Result<()> {
    path.parent().into_iter().try_for_each(fs::create_dir_all)?;
    File::create_new(path)?.write_all(content)
}

fn remove(path: &Path) -> Result<(), Error> {
    match fs::remove_file(path) {
        Err(error) if is_absent(&error) => Ok(()),
        removed => removed.map_err(io_error("remove", path)),
    }
}

pub fn is_absent(error: &io::Error) -> bool {
    matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory)
}
