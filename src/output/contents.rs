//! The files that an output folder should hold, with their hashes.

use std::thread::{self, Builder};
use std::{io, panic};

use super::record;
use crate::design::Design;
use crate::emit::{self, UserFile};

pub(super) struct File {
    pub path: String,
    pub content: Vec<u8>,
    pub hash: String,
    pub is_stub: bool,
}

impl File {
    pub fn new(path: String, content: Vec<u8>, is_stub: bool) -> Self {
        Self { path, hash: record::hash(&content), content, is_stub }
    }
}

/// The two halves take about as long, so a second thread saves a large design a third of its time.
pub(super) fn of_design(design: &Design, sources: &[UserFile]) -> io::Result<Vec<File>> {
    let hashed = |files: Vec<emit::File>| {
        Vec::from_iter(files.into_iter().map(|it| File::new(it.path, it.text.into(), it.is_stub)))
    };
    thread::scope(|scope| {
        let software = Builder::new().spawn_scoped(scope, || hashed(emit::software(design)))?;
        let mut files = hashed(emit::hardware(design, sources));
        files.extend(software.join().unwrap_or_else(|cause| panic::resume_unwind(cause)));
        Ok(files)
    })
}
