//! Finds the files that the user's sources include.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::read::Preprocessor;
use super::{Source, read_code};
use crate::diagnostic::{Code, Diagnostic};
use crate::text::{Span, TextFile, quoted};

/// Where an `` `include `` is looked for: beside each source, in order.
pub fn folders(sources: &[Source]) -> Vec<&Path> {
    let mut seen = HashSet::new();
    sources
        .iter()
        .map(|source| source.file.folder())
        .filter(|&folder| seen.insert(folder))
        .collect()
}

pub(super) struct Includes<'a>(Vec<&'a Path>);

impl<'a> Includes<'a> {
    pub fn new(sources: &'a [Source]) -> Self {
        Self(folders(sources))
    }

    pub fn find(&self, name: &str) -> Option<(&'a Path, TextFile)> {
        let read = |folder: &Path| read_code(&folder.join(name)).ok();
        self.0.iter().find_map(|&folder| Some((folder, read(folder)?)))
    }
}

/// A file that an `` `include `` names.
pub struct Header<'a> {
    /// As it is written there.
    pub name: String,
    /// The one of the [`folders`] that has it.
    pub folder: &'a Path,
    /// The index of the first source that leads to it.
    pub source: usize,
    pub file: TextFile,
}

/// Those in every branch of an `` `ifdef ``, since each tool defines its own macros. A name that is
/// absolute, or that no source's folder has, is left for the tool to find.
pub fn headers(sources: &[Source]) -> Vec<Header<'_>> {
    let includes = Includes::new(sources);
    let (mut headers, mut seen) = (Vec::new(), HashSet::new());
    for (index, source) in sources.iter().enumerate() {
        let mut unread = vec![source.file.text.clone()];
        while let Some(text) = unread.pop() {
            for name in included_names(&text) {
                if Path::new(name).has_root() || !seen.insert(name.to_owned()) {
                    continue;
                }
                if let Some((folder, file)) = includes.find(name) {
                    unread.push(file.text.clone());
                    headers.push(Header { name: name.into(), folder, source: index, file });
                }
            }
        }
    }
    headers
}

fn included_names(text: &str) -> impl Iterator<Item = &str> {
    let code = text.lines().filter(|line| !line.trim_start().starts_with("//"));
    let directives = code.flat_map(|line| line.split("`include").skip(1));
    directives.filter_map(|rest| Some(rest.trim_start().strip_prefix('"')?.split_once('"')?.0))
}

/// All but the headers whose code belongs where they are included. One with only macros does no harm
/// on its own, and a source before its includer may count on it.
pub fn compiled(sources: &[Source]) -> Vec<&Source> {
    let is_header = |Source { file, .. }: &Source| {
        let extension = file.path.extension().unwrap_or_default();
        ["vh", "svh"].iter().any(|known| extension.eq_ignore_ascii_case(known))
    };
    if !sources.iter().any(is_header) {
        return sources.iter().collect();
    }
    let real = |Header { name, folder, .. }| folder.join(name).canonicalize().ok();
    let included: HashSet<PathBuf> = headers(sources).into_iter().filter_map(real).collect();
    let is_only_included = |source: &Source| {
        is_header(source)
            && source.file.path.canonicalize().is_ok_and(|path| included.contains(&path))
            && has_code(source, sources)
    };
    sources.iter().filter(|source| !is_only_included(source)).collect()
}

fn has_code(source: &Source, sources: &[Source]) -> bool {
    let mut preprocessor = Preprocessor::new(sources);
    preprocessor.run(source).ok().is_none_or(|text| !text.tokens.is_empty())
}

/// A warning for each `` `include `` that gets another folder's file, and not the one beside it.
pub fn shadowed(sources: &[Source]) -> Vec<Diagnostic> {
    let includes = Includes::new(sources);
    let mut warnings = Vec::new();
    for Source { file, .. } in sources {
        for name in included_names(&file.text) {
            let own = Includes(vec![file.folder()]).find(name);
            let Some(((_, own), (_, found))) = own.zip(includes.find(name)) else { continue };
            if own.text != found.text {
                let start = name.as_ptr().addr() - file.text.as_ptr().addr();
                let message = format!(
                    "this includes {}, and not {}: all sources share one search path",
                    quoted(&found.path.to_string_lossy()),
                    quoted(&own.path.to_string_lossy())
                );
                let span = Span { start, end: start + name.len() };
                warnings.push(Diagnostic::new(
                    Code::ShadowedInclude,
                    file,
                    span,
                    message,
                    "rename one of the two",
                ));
            }
        }
    }
    warnings
}
