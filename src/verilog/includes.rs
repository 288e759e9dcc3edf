//! Finds the files that the user's sources include.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::read::Preprocessor;
use super::search_path::SearchPath;
pub use super::search_path::folders;
use super::source::Source;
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
    let mut follow = |source: usize, names: Vec<String>| {
        let (mut pending, mut uses_macro) = (vec![names], false);
        while let Some(names) = pending.pop() {
            for name in names {
                uses_macro |= name.is_empty();
                if Path::new(&name).has_root() || !seen.insert(name.clone()) {
                    continue;
                }
                if let Some((folder, file)) = includes.find(&name) {
                    pending.push(included_names(&file.text));
                    headers.push(Header { name, folder, source, file });
                }
            }
        }
        uses_macro
    };
    let written = sources.iter().map(|source| included_names(&source.file.text));
    let uses_macro = Vec::from_iter(written.enumerate().map(|(index, it)| follow(index, it)));
    // Only the preprocessor knows the name that a macro gives.
    if uses_macro.contains(&true) {
        let mut preprocessor = Preprocessor::new(sources);
        for (index, source) in sources.iter().enumerate() {
            // Whoever parses the source reports its errors.
            drop(preprocessor.run(source));
            follow(index, preprocessor.named_files.drain(..).map(|(_, name)| name).collect());
        }
    }
    headers
}

pub(super) fn code_lines(text: &str) -> impl Iterator<Item = &str> {
    text.lines().filter(|line| !line.trim_start().starts_with("//"))
}

/// A name is empty where a macro gives it.
fn included_names(text: &str) -> Vec<String> {
    let directives = code_lines(text).flat_map(|line| line.split("`include").skip(1));
    let name = |operand: &str| match operand.strip_prefix('"') {
        Some(rest) => Some(rest.split_once('"')?.0.into()),
        None => operand.starts_with('`').then(String::new),
    };
    directives.map(str::trim_start).filter_map(name).collect()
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
