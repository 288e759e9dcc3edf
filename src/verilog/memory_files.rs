//! Finds the file that `$readmemh` or `$readmemb` names. The working folder plays no part.
//!
//! A library that Verilator built runs without cragen, so `templates/verilator/memory_files.h` has this search too.

use std::path::{Path, PathBuf};

use super::includes;
use super::language::Language;
use super::search_path::source_folders;
use super::source::{Source, SpecOptions};

/// Where to look if the file is not in the folder of the source that has the call.
#[derive(Clone, Debug, Default)]
pub struct MemoryFiles {
    /// The spec's `sources` that are not code.
    pub listed: Vec<PathBuf>,
    /// The spec's folder, and those of the other sources, since one of them may pass the name as a
    /// parameter.
    pub folders: Vec<PathBuf>,
}

impl MemoryFiles {
    pub fn of(sources: &[Source]) -> Self {
        Self::new(SpecOptions::of(sources), sources)
    }

    fn new(spec: Option<&SpecOptions>, sources: &[Source]) -> Self {
        let folders = spec.map(|spec| &*spec.folder).into_iter().chain(source_folders(sources));
        let listed = spec.map(|spec| spec.data.clone()).unwrap_or_default();
        Self { listed, folders: folders.map(PathBuf::from).collect() }
    }

    /// The memory files that the sources name in a string literal, whether in a call, a parameter
    /// or a macro.
    pub fn named_in(spec: &SpecOptions, sources: &[Source]) -> Vec<PathBuf> {
        if !sources.iter().any(|source| source.file.text.contains("$readmem")) {
            return Vec::new();
        }
        let places = Self::new(Some(spec), sources);
        let mut tables = Vec::new();
        for Source { file, .. } in sources {
            let names = includes::code_lines(&file.text)
                .flat_map(|line| line.split('"').skip(1).step_by(2));
            let names =
                names.map(Path::new).filter(|name| name.is_relative() && !Language::is_code(name));
            tables.extend(names.filter_map(|name| places.find(&file.path, name.to_str()?).ok()));
        }
        tables
    }

    /// `caller` is the file that contains the call.
    pub fn find(&self, caller: &Path, name: &str) -> Result<PathBuf, String> {
        let beside = vec![caller.parent().unwrap_or(Path::new("")).join(name)];
        let is_named = |path: &&PathBuf| path.ends_with(name.trim_start_matches("./"));
        let listed = self.listed.iter().filter(is_named).cloned().collect();
        let elsewhere = self.folders.iter().map(|folder| folder.join(name)).collect();
        for mut found in [beside, listed, elsewhere] {
            found.retain(|path| path.is_file());
            let Some(first) = found.first() else { continue };
            let is_other = |path: &&PathBuf| !same_file::is_same_file(first, path).unwrap_or(false);
            return match found[1..].iter().find(is_other) {
                None => Ok(first.clone()),
                Some(other) => Err(format!(
                    "`{name}` could be `{}` or `{}`; rename one of them",
                    first.display(),
                    other.display()
                )),
            };
        }
        Err(format!(
            "cannot find `{name}` in this source's folder or among `sources`; list its path under `sources`"
        ))
    }
}
