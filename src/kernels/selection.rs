//! Some or all of a design's kernels, and the files that they list.

use std::collections::{BTreeSet, HashSet};
use std::path::PathBuf;
use std::sync::Arc;

use crate::design::{Design, Kernel};
use crate::diagnostic::{Code, Diagnostic, Diagnostics};
use crate::text::Located;
use crate::verilog::{Language, Source, SpecOptions};

pub struct Selection<'a> {
    pub design: &'a Design,
    pub kernels: Vec<&'a Kernel>,
    /// The `sources` of those kernels, each once, in spec order.
    pub paths: Vec<&'a Located<PathBuf>>,
}

impl<'a> Selection<'a> {
    pub fn all(design: &'a Design) -> Self {
        Self::without(design, &[])
    }

    /// All but the kernels with these indexes, such as those that a test bench replaces with Rust blocks.
    pub fn without(design: &'a Design, absent: &[usize]) -> Self {
        let present = (0..design.kernels.len()).filter(|index| !absent.contains(index));
        let kernels = Vec::from_iter(present.map(|index| &design.kernels[index]));
        let listed = BTreeSet::from_iter(kernels.iter().flat_map(|kernel| &kernel.sources));
        let paths = listed.into_iter().map(|&index| &design.sources[index]).collect();
        Self { design, kernels, paths }
    }

    /// One kernel for each distinct module.
    pub fn modules(&self) -> impl Iterator<Item = &'a Kernel> {
        let mut seen = HashSet::new();
        self.kernels.iter().copied().filter(move |kernel| seen.insert(&kernel.module.value))
    }

    /// What the spec adds to the search for a `$readmemh` file.
    pub fn spec_files(&self) -> SpecOptions {
        let paths = self.paths.iter().map(|path| path.value.clone());
        let data = paths.filter(|path| !Language::is_code(path)).collect();
        SpecOptions { data, folder: self.design.spec.folder().into(), ..SpecOptions::default() }
    }

    /// Reads the Verilog and VHDL files, but not the constraints and memory contents.
    pub fn read(&self) -> Result<Vec<Source>, Diagnostics> {
        let options = Arc::new(self.spec_files());
        let read = |path: &&Located<PathBuf>| {
            let source = Source::read(&path.value).map_err(|error| {
                let message = format!("cannot read `{}`: {error}", path.value.display());
                let help = "check the file's path and permissions";
                Diagnostic::new(Code::from(&error), &self.design.spec, path.span, message, help)
            })?;
            Ok(source.with_options(&options))
        };
        self.paths.iter().filter(|path| Language::is_code(&path.value)).map(read).collect()
    }
}
