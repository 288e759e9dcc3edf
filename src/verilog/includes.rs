//! Finds the files that the user's sources include.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::read::Preprocessor;
use super::search_path::SearchPath;
pub use super::search_path::folders;
use super::source::{Source, SpecOptions};
use crate::text::TextFile;

/// A file that an `` `include `` names.
pub struct Header<'a> {
    /// The name as the directive gives it.
    pub name: String,
    /// The folder of the search path in which it was found.
    pub folder: &'a Path,
    /// The index of the first source that includes it, directly or not.
    pub source: usize,
    pub file: TextFile,
}

/// The included files in every branch of an `` `ifdef ``, since each tool defines its own macros.
/// An absolute path, or a name that is in no folder of the search path, is left for the tool to find.
pub fn headers(sources: &[Source]) -> Vec<Header<'_>> {
    let includes = SearchPath::new(sources);
    let (mut headers, mut seen) = (Vec::new(), HashSet::new());
    for (index, source) in sources.iter().enumerate() {
        let mut pending = vec![source.file.text.clone()];
        while let Some(text) = pending.pop() {
            for name in included_names(&text, SpecOptions::defines_of(sources)) {
                if Path::new(name).has_root() || !seen.insert(name.to_owned()) {
                    continue;
                }
                if let Some((folder, file)) = includes.find(name) {
                    pending.push(file.text.clone());
                    headers.push(Header { name: name.into(), folder, source: index, file });
                }
            }
        }
    }
    headers
}

pub(super) fn code_lines(text: &str) -> impl Iterator<Item = &str> {
    text.lines().filter(|line| !line.trim_start().starts_with("//"))
}

/// A name is written in quotes, or is the text of one of the spec's `defines`.
fn included_names<'a>(
    text: &'a str,
    defines: &'a [(String, String)],
) -> impl Iterator<Item = &'a str> {
    let expanded = |operand: &'a str| {
        let used = operand.strip_prefix('`').and_then(|rest| rest.split_whitespace().next());
        let defined = defines.iter().find(|(name, _)| Some(name.as_str()) == used);
        defined.map_or(operand, |(_, text)| text.trim_start())
    };
    let directives = code_lines(text).flat_map(|line| line.split("`include").skip(1));
    directives.filter_map(move |rest| {
        Some(expanded(rest.trim_start()).strip_prefix('"')?.split_once('"')?.0)
    })
}

/// The sources to compile. A listed header that contains code is left out if another source
/// includes it. A header with only macros stays, since an earlier source may rely on them.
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
