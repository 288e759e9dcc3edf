//! The folders in which an `` `include `` is looked for.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::source::{Source, SpecOptions, read_code};
use crate::text::TextFile;

/// The search path for `` `include ``: the spec's `include_dirs`, then the folder of each source.
pub fn folders(sources: &[Source]) -> Vec<&Path> {
    let listed = SpecOptions::of(sources).into_iter().flat_map(|options| &options.include_dirs);
    let mut seen = HashSet::new();
    let all = listed.map(PathBuf::as_path).chain(source_folders(sources));
    all.filter(|&folder| seen.insert(folder)).collect()
}

pub(super) fn source_folders(sources: &[Source]) -> Vec<&Path> {
    let mut seen = HashSet::new();
    sources
        .iter()
        .filter(|source| !source.is_generated)
        .map(|source| source.file.folder())
        .filter(|&folder| seen.insert(folder))
        .collect()
}

pub struct SearchPath<'a>(pub Vec<&'a Path>);

impl<'a> SearchPath<'a> {
    pub fn new(sources: &'a [Source]) -> Self {
        Self(folders(sources))
    }

    pub fn find(&self, name: &str) -> Option<(&'a Path, TextFile)> {
        let read = |folder: &Path| read_code(&folder.join(name)).ok();
        self.0.iter().find_map(|&folder| Some((folder, read(folder)?)))
    }
}
