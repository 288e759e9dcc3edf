//! The one folder in which fuzzed input may name files.

use std::fs;
use std::path::{Component, Path, PathBuf};

use tempfile::TempDir;

thread_local! {
    static FOLDER: TempDir = tempfile::tempdir().expect("a temporary folder can be made");
}

pub fn path(name: &str) -> PathBuf {
    FOLDER.with(|folder| folder.path().join(name))
}

pub fn write(name: &str, content: &[u8]) -> PathBuf {
    let path = path(name);
    fs::write(&path, content).expect("the temporary folder can be written");
    path
}

pub fn holds(file: &Path) -> bool {
    let inner = file.strip_prefix(path(""));
    inner.is_ok_and(|inner| inner.components().all(|part| part != Component::ParentDir))
}
