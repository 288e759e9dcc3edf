//! Finds the file that `$readmemh` or `$readmemb` names. The working folder plays no part.
//!
//! A library that Verilator built runs without cragen, so `templates/verilator/memory_files.h` has this search too.

use std::path::{Path, PathBuf};

use super::{Language, Source, includes};

/// Where to look after the folder of the file that holds the call.
#[derive(Clone, Debug, Default)]
pub struct MemoryFiles {
    /// The spec's `sources` that are not code.
    pub listed: Vec<PathBuf>,
    /// Those of the other sources, since the name may be a parameter that one of them gives, and the spec's.
    pub folders: Vec<PathBuf>,
}

impl MemoryFiles {
    pub fn of(sources: &[Source]) -> Self {
        let of_spec = sources.iter().find_map(|source| source.memory_files.as_deref());
        let mut files = of_spec.cloned().unwrap_or_default();
        files.folders.extend(includes::folders(sources).into_iter().map(PathBuf::from));
        files
    }

    /// The tables that the sources name in so many words, in a call, a parameter or a macro.
    pub fn named_in(mut self, sources: &[Source]) -> Vec<PathBuf> {
        if !sources.iter().any(|source| source.file.text.contains("$readmem")) {
            return Vec::new();
        }
        self.folders.extend(includes::folders(sources).into_iter().map(PathBuf::from));
        let mut tables = Vec::new();
        for Source { file, .. } in sources {
            let names = includes::code_lines(&file.text)
                .flat_map(|line| line.split('"').skip(1).step_by(2));
            let names =
                names.map(Path::new).filter(|name| name.is_relative() && !Language::is_code(name));
            tables.extend(names.filter_map(|name| self.find(&file.path, name.to_str()?).ok()));
        }
        tables
    }

    /// `holder` is the file with the call.
    pub fn find(&self, holder: &Path, name: &str) -> Result<PathBuf, String> {
        let beside = vec![holder.parent().unwrap_or(Path::new("")).join(name)];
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
            "cannot find `{name}` beside this source or among `sources`; list its path under `sources`"
        ))
    }
}
