//! Reads Verilog, the user's and cragen's alike, with reticle's front end.

mod depth;
pub mod hazards;
mod heads;
pub mod includes;
pub mod kernel_ports;
mod language;
mod namesakes;

use std::collections::HashMap;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use reticle::source::{SourceId, SourceMap};
use reticle::verilog::{self, Dialect, Preprocessor, ast};
use reticle::{diag, ir};

use crate::Design;
use crate::diagnostic::{Code, Diagnostic, Diagnostics};
use crate::text::{Span, TextFile};
use includes::Includes;
pub use language::{Language, languages};

const MAX_SOURCE_BYTES: u64 = 256 << 20;

/// One file of Verilog or SystemVerilog.
#[derive(Clone, Debug)]
pub struct Source(pub(crate) Arc<TextFile>);

impl Source {
    /// Verilog held in memory. Messages call it `name`, and an `` `include `` is looked for beside it.
    pub fn new(name: impl Into<PathBuf>, text: impl Into<String>) -> Self {
        Self(Arc::new(TextFile::new(name, text)))
    }

    /// Verilog in a file.
    ///
    /// # Errors
    ///
    /// The file cannot be read.
    pub fn read(path: impl AsRef<Path>) -> io::Result<Self> {
        Ok(Self(Arc::new(read_code(path.as_ref())?)))
    }
}

fn read_code(path: &Path) -> io::Result<TextFile> {
    let file = TextFile::read(path, MAX_SOURCE_BYTES)?;
    // To both engines, a comment goes on past a line that ends with CR alone.
    Ok(TextFile::new(path, file.text.replace("\r\n", "\n").replace('\r', "\n")))
}

/// The files that the spec's `sources` name, but for constraints and memory contents.
pub fn user_sources(design: &Design) -> Result<Vec<Source>, Diagnostics> {
    let read = |source: &crate::text::Located<PathBuf>| {
        Source::read(&source.value).map_err(|error| {
            let message = format!("cannot read `{}`: {error}", source.value.display());
            Diagnostics::from(Diagnostic::new(
                Code::from(&error),
                &design.spec,
                source.span,
                message,
                "name a Verilog file that you may read",
            ))
        })
    };
    design.sources.iter().filter(|source| Language::is_code(&source.value)).map(read).collect()
}

/// The files of one compilation, with the means to turn reticle's places into cragen's.
pub struct Files {
    files: HashMap<SourceId, Arc<TextFile>>,
}

impl Files {
    pub fn text(&self, span: reticle::source::Span) -> &str {
        self.files[&span.file].text.get(span.start as usize..span.end as usize).unwrap_or_default()
    }

    pub fn text_before(&self, span: reticle::source::Span) -> &str {
        self.text(reticle::source::Span::new(span.file, 0, span.start))
    }

    pub fn position(&self, span: reticle::source::Span) -> String {
        self.files[&span.file].position(local(span))
    }

    pub fn diagnostic(
        &self,
        code: Code,
        span: reticle::source::Span,
        message: impl Into<String>,
        help: impl Into<String>,
    ) -> Diagnostic {
        Diagnostic::new(code, &self.files[&span.file], local(span), message, help)
    }

    /// reticle's errors, as cragen's.
    pub fn errors(&self, found: &diag::Diagnostics, help: &str) -> Diagnostics {
        self.errors_as(Code::Verilog, found, help)
    }

    fn errors_as(&self, code: Code, found: &diag::Diagnostics, help: &str) -> Diagnostics {
        let convert = |fault: &diag::Diagnostic| match fault.primary_span() {
            Some(span) => self.diagnostic(code, span, &fault.message, help),
            None => Diagnostic::new(
                code,
                &Arc::new(TextFile::new("the Verilog", "")),
                None,
                &fault.message,
                help,
            ),
        };
        found.iter().filter(|fault| fault.is_error()).map(convert).collect()
    }
}

fn local(span: reticle::source::Span) -> Span {
    Span { start: span.start as usize, end: span.end as usize }
}

pub struct Parsed {
    pub files: Files,
    pub trees: Vec<ast::SourceFile>,
    pub faults: diag::Diagnostics,
    /// Each of the [compiled](includes::compiled) sources, and how it was read.
    pub compiled: Vec<(Source, Dialect)>,
}

/// One source, parsed in one dialect.
struct Reading {
    dialect: Dialect,
    tree: ast::SourceFile,
    /// As they stand after this source.
    macros: Preprocessor,
    faults: diag::Diagnostics,
}

impl Reading {
    fn new(
        map: &mut SourceMap,
        id: SourceId,
        dialect: Dialect,
        mut macros: Preprocessor,
        includes: &mut Includes<'_>,
    ) -> Self {
        let mut faults = diag::Diagnostics::new();
        let mut tokens =
            verilog::lex_source_in(map, id, dialect, &mut macros, includes, &mut faults).tokens;
        if let Some(fault) = depth::too_deep(&tokens) {
            faults.push(fault);
            // Only the end of the file is left to parse.
            tokens.drain(..tokens.len() - 1);
        }
        let mut parser = verilog::Parser::new(&tokens, dialect);
        let tree = parser.parse_source_file();
        faults.append(&mut parser.take_diagnostics());
        Self { dialect, tree, macros, faults }
    }
}

impl Parsed {
    pub fn new(sources: &[Source]) -> Self {
        let (mut map, mut faults) = (SourceMap::new(), diag::Diagnostics::new());
        let (mut macros, mut includes) = (Preprocessor::new(), Includes::new(sources));
        let (mut trees, mut compiled) = (Vec::new(), Vec::new());
        for source @ Source(file) in includes::compiled(sources) {
            let Ok(id) = map.add(file.path.display().to_string(), file.text.as_str()) else {
                faults.push(diag::Diagnostic::error(format!(
                    "`{}` is too large",
                    file.path.display()
                )));
                continue;
            };
            let mut read_as =
                |dialect| Reading::new(&mut map, id, dialect, macros.clone(), &mut includes);
            // A `.v` file may call `$error`, which needs SystemVerilog, or have a wire named `bit`,
            // which needs Verilog. So it is Verilog only if that is the one way in which it parses.
            let mut reading = read_as(Dialect::SystemVerilog);
            let extension = file.path.extension().unwrap_or_default();
            if reading.faults.has_errors() && extension.eq_ignore_ascii_case("v") {
                let older = read_as(Dialect::Verilog2005);
                if !older.faults.has_errors() {
                    reading = older;
                }
            }
            macros = reading.macros;
            faults.append(&mut reading.faults);
            trees.push(reading.tree);
            compiled.push((source.clone(), reading.dialect));
        }
        let files =
            map.files().map(|(id, file)| (id, Arc::new(TextFile::new(file.name(), file.text()))));
        Self { files: Files { files: files.collect() }, trees, faults, compiled }
    }

    /// Resolves names, parameters and widths. The error holds the reasons why not.
    pub fn elaborate(&self, top: &str) -> Result<ir::Design, diag::Diagnostics> {
        if self.faults.has_errors() {
            return Err(self.faults.clone());
        }
        namesakes::elaborate(&self.trees, top)
    }

    pub fn modules(&self) -> impl Iterator<Item = &ast::Module> {
        self.trees.iter().flat_map(|tree| &tree.items).filter_map(|item| match &item.kind {
            ast::ItemKind::Module(module) => Some(&**module),
            _ => None,
        })
    }
}
