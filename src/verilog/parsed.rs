//! Preprocesses and parses a list of sources together.

use std::path::PathBuf;

use super::error::{Error, Files, Location};
use super::includes;
use super::language::{self, Language};
use super::read::{Dialect, Node, Preprocessor, Syntax, SyntaxKind};
use super::source::Source;

/// The syntax trees of some sources. Build and use it inside
/// [`with_deep_stack`](super::with_deep_stack).
pub struct Parsed {
    pub files: Files,
    pub trees: Vec<Syntax>,
    /// Each source that could not be parsed, and so has no tree. An error that stops all reading
    /// comes first.
    pub unread: Vec<(PathBuf, Box<Error>)>,
    /// The location and the file name of each `` `include `` that was executed.
    pub includes: Vec<(Location, String)>,
    /// Each of the [compiled](includes::compiled) sources, and the dialect in which it was parsed.
    pub compiled: Vec<(Source, Dialect)>,
}

impl Parsed {
    pub fn new(sources: &[Source]) -> Self {
        let (mut preprocessor, mut compiled) =
            (Preprocessor::new(sources), includes::compiled(sources));
        compiled.retain(|source| !Language::is_vhdl(&source.file.path));
        // Preprocess every source first, so that too much text is refused before any of it is
        // parsed.
        let texts = Vec::from_iter(compiled.iter().map(|source| preprocessor.run(source)));
        let is_too_long = preprocessor.is_exhausted();
        let mut parsed = Self {
            includes: std::mem::take(&mut preprocessor.named_files),
            files: preprocessor.finish(),
            trees: Vec::new(),
            unread: Vec::new(),
            compiled: Vec::new(),
        };
        for (source, text) in compiled.into_iter().zip(texts) {
            let dialect = match text
                .and_then(|text| (!is_too_long).then(|| language::parse(source, &text)).transpose())
            {
                Ok(Some((tree, dialect))) => {
                    parsed.trees.push(tree);
                    dialect
                }
                unread => {
                    parsed
                        .unread
                        .extend(unread.err().map(|error| (source.file.path.clone(), error)));
                    Dialect::SystemVerilog
                }
            };
            parsed.compiled.push((source.clone(), dialect));
        }
        parsed.unread.sort_by_key(|(_, error)| !error.ends_reading());
        parsed
    }

    pub fn modules(&self) -> impl Iterator<Item = Node<'_>> {
        self.trees.iter().flat_map(|tree| tree.root().all(SyntaxKind::ModuleDecl))
    }
}
