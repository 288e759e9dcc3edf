//! A file of Verilog.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::text::TextFile;

/// The size limit for a file that is only listed for other tools. The front end has a lower one.
const MAX_SOURCE_BYTES: u64 = 256 << 20;

/// What a spec says about reading its sources.
#[derive(Debug, Default)]
pub struct SpecOptions {
    /// The spec's `sources` that are not code.
    pub data: Vec<PathBuf>,
    /// The spec's own folder.
    pub folder: PathBuf,
    /// The name and the text of each macro that is defined before the first source.
    pub defines: Vec<(String, String)>,
    /// The folders that are searched for an `` `include `` before those of the sources.
    pub include_dirs: Vec<PathBuf>,
}

impl SpecOptions {
    pub(super) fn of(sources: &[Source]) -> Option<&Self> {
        sources.iter().find_map(|source| source.options.as_deref())
    }

    pub(super) fn defines_of(sources: &[Source]) -> &[(String, String)] {
        Self::of(sources).map_or(&[], |options| &options.defines)
    }
}

/// One file of Verilog or SystemVerilog.
#[derive(Clone, Debug)]
pub struct Source {
    pub(crate) file: Arc<TextFile>,
    /// Whether cragen wrote it. The limits on Verilog then do not apply, since those on a spec
    /// bound it.
    pub(super) is_generated: bool,
    /// Set if a spec lists it.
    pub(super) options: Option<Arc<SpecOptions>>,
}

impl Source {
    /// Verilog held in memory. Messages call it `name`, and the files that it includes or loads are
    /// looked for in the folder of that path.
    pub fn new(name: impl Into<PathBuf>, text: impl Into<String>) -> Self {
        Self::of(TextFile::new(name, text))
    }

    fn of(file: TextFile) -> Self {
        Self { file: Arc::new(file), is_generated: false, options: None }
    }

    pub(crate) fn generated(name: impl Into<PathBuf>, text: String) -> Self {
        Self { is_generated: true, ..Self::new(name, text) }
    }

    pub(crate) fn with_options(self, options: &Arc<SpecOptions>) -> Self {
        Self { options: Some(Arc::clone(options)), ..self }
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

pub(super) fn read_code(path: &Path) -> io::Result<TextFile> {
    let mut file = TextFile::read(path, MAX_SOURCE_BYTES)?;
    // Old editors end a file with Ctrl-Z.
    file.text.truncate(file.text.trim_end_matches('\x1a').len());
    if !file.text.contains('\r') {
        return Ok(file);
    }
    // Both engines would continue a comment past a line that ends with CR alone.
    Ok(TextFile::new(path, file.text.replace("\r\n", "\n").replace('\r', "\n")))
}
