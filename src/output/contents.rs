//! The files that an output folder should hold, with their hashes.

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

pub(super) fn of_design(design: &Design, sources: &[UserFile]) -> Vec<File> {
    let files = emit::files(design, sources).into_iter();
    files.map(|file| File::new(file.path, file.text.into(), file.is_stub)).collect()
}
