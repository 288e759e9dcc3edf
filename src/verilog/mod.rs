//! The front end: reads Verilog, the user's and cragen's alike, and elaborates it.

mod elaborate;
mod error;
pub mod includes;
pub mod ir;
mod language;
pub mod limits;
pub mod logic;
mod memory_files;
pub mod read;
mod synthesis;
pub mod verilator;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{io, panic, thread};

use crate::text::TextFile;
pub use elaborate::Elaborator;
pub use error::{Cause, Error, Files, Location, Result};
pub use language::{Language, languages};
pub use memory_files::MemoryFiles;
use read::{Dialect, Node, Preprocessor, Syntax, SyntaxKind};
pub use synthesis::as_synthesized;

/// Of a file that is listed for other tools. The front end has a lower limit of its own.
const MAX_SOURCE_BYTES: u64 = 256 << 20;

/// A port of a module, as its Verilog declares it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DeclaredPort {
    pub name: String,
    pub direction: ir::Direction,
    pub bits: u32,
}

impl From<&ir::Port> for DeclaredPort {
    fn from(port: &ir::Port) -> Self {
        Self { name: port.name.clone(), direction: port.direction, bits: port.bits }
    }
}

/// One file of Verilog or SystemVerilog.
#[derive(Clone, Debug)]
pub struct Source {
    pub(crate) file: Arc<TextFile>,
    /// The spec's limits bound what cragen writes, so those on Verilog do not apply to it.
    is_generated: bool,
    /// What the spec that lists it adds to the search for a `$readmemh` file.
    memory_files: Option<Arc<MemoryFiles>>,
}

impl Source {
    /// Verilog held in memory. Messages call it `name`, and what it includes or loads is looked for beside that.
    pub fn new(name: impl Into<PathBuf>, text: impl Into<String>) -> Self {
        Self::of(TextFile::new(name, text))
    }

    fn of(file: TextFile) -> Self {
        Self { file: Arc::new(file), is_generated: false, memory_files: None }
    }

    pub(crate) fn generated(name: impl Into<PathBuf>, text: String) -> Self {
        Self { is_generated: true, ..Self::new(name, text) }
    }

    pub(crate) fn with_memory_files(self, memory_files: &Arc<MemoryFiles>) -> Self {
        Self { memory_files: Some(Arc::clone(memory_files)), ..self }
    }

    /// Verilog in a file.
    ///
    /// # Errors
    ///
    /// The file cannot be read.
    pub fn read(path: impl AsRef<Path>) -> io::Result<Self> {
        read_code(path.as_ref()).map(Self::of)
    }
}

fn read_code(path: &Path) -> io::Result<TextFile> {
    let mut file = TextFile::read(path, MAX_SOURCE_BYTES)?;
    // Old editors end a file with Ctrl-Z.
    file.text.truncate(file.text.trim_end_matches('\x1a').len());
    if !file.text.contains('\r') {
        return Ok(file);
    }
    // To both engines, a comment goes on past a line that ends with CR alone.
    Ok(TextFile::new(path, file.text.replace("\r\n", "\n").replace('\r', "\n")))
}

/// Parsing and elaboration recurse, as deeply as [`limits`] allow. Only the pages of this stack that
/// are touched cost memory.
pub fn with_deep_stack<T: Send>(work: impl FnOnce() -> T + Send) -> io::Result<T> {
    const STACK_BYTES: usize = 192 << 20;
    thread::scope(|scope| {
        let worker = thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, work)?;
        Ok(worker.join().unwrap_or_else(|cause| panic::resume_unwind(cause)))
    })
}

/// The syntax of some sources. It needs [`with_deep_stack`].
pub struct Parsed {
    pub files: Files,
    pub trees: Vec<Syntax>,
    /// Each source that cannot be read, which has no tree. One that ends all reading comes first.
    pub unread: Vec<(PathBuf, Box<Error>)>,
    /// Where each `` `include `` that was carried out names its file, and that name.
    pub includes: Vec<(Location, String)>,
    /// Each of the [compiled](includes::compiled) sources, and how it was read.
    pub compiled: Vec<(Source, Dialect)>,
}

impl Parsed {
    pub fn new(sources: &[Source]) -> Self {
        let (mut preprocessor, mut compiled) =
            (Preprocessor::new(sources), includes::compiled(sources));
        compiled.retain(|source| !Language::is_vhdl(&source.file.path));
        // All of them first, so that too long a text is refused before any of it is parsed.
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
