//! Finds an `` `include `` that gets another folder's file of the same name.

use std::collections::{HashSet, VecDeque};
use std::path::Path;
use std::sync::Arc;

use crate::diagnostic::{Code, Diagnostic};
use crate::text::{Span, TextFile};
use crate::verilog::search_path::SearchPath;
use crate::verilog::{Language, Parsed, Source, read};

/// An error for each `` `include `` that gets another folder's file, and not the one in its own
/// folder. An identical copy is accepted, as long as the same holds for the files that it includes.
pub fn find(sources: &[Source], parsed: &Parsed) -> Vec<Diagnostic> {
    // The preprocessor has seen the names that come from macros. The text adds those in `` `ifdef
    // `` branches that were not taken.
    let carried_out = parsed
        .includes
        .iter()
        .map(|(at, name)| (Arc::clone(&parsed.files.0[at.file as usize]), at.span(), name.clone()));
    let written = sources.iter().flat_map(|source| written_in(&source.file));
    let mut pending = VecDeque::from_iter(written.chain(carried_out));
    let (includes, mut seen, mut errors) = (SearchPath::new(sources), HashSet::new(), Vec::new());
    while let Some((file, span, name)) = pending.pop_front() {
        if !seen.insert((file.path.canonicalize().unwrap_or(file.path.clone()), name.clone())) {
            continue;
        }
        let own = SearchPath(vec![file.folder()]).find(&name);
        match [own, includes.find(&name)].map(|found| found.map(|(_, file)| Arc::new(file))) {
            [Some(own), Some(found)] if own.text != found.text => {
                errors.push(shadowing(&file, span, &name, &own.path, &found.path))
            }
            both => pending.extend(both.iter().flatten().flat_map(written_in)),
        }
    }
    errors
}

fn written_in(file: &Arc<TextFile>) -> Vec<(Arc<TextFile>, Span, String)> {
    let (text, mut found) = (&file.text, Vec::new());
    if !text.contains("`include") || Language::is_vhdl(&file.path) {
        return found;
    }
    for (at, name) in read::written_includes(text) {
        found.push((Arc::clone(file), at.span(), name));
    }
    found
}

fn shadowing(file: &Arc<TextFile>, span: Span, name: &str, own: &Path, found: &Path) -> Diagnostic {
    let [found, own_path] = [found, own].map(|path| path.display());
    let message =
        format!("this includes `{found}`, and not `{own_path}`: all sources share one search path");
    let [stem, last] = [file.path.file_stem(), own.file_name()].map(Option::unwrap_or_default);
    let fresh = format!("{}_{}", stem.display(), last.display());
    let help = format!(
        "rename `{own_path}` to `{}`, and write \"{}\" in each `include of it",
        own.with_file_name(&fresh).display(),
        Path::new(name).with_file_name(&fresh).display()
    );
    Diagnostic::new(Code::ShadowedInclude, file, span, message, help)
}
