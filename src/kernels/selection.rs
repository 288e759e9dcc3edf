//! Some or all of a design's kernels, and the files that they list.

use std::collections::{BTreeSet, HashSet};
use std::path::PathBuf;
use std::sync::Arc;

use crate::design::ports::flatten;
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

    /// The kernels whose ports must be those of the spec, less those that repeat an earlier one.
    /// Any other was checked as it was joined.
    pub fn unjoined(&self) -> Vec<&'a Kernel> {
        let mut seen = HashSet::new();
        let mut kernels = self.kernels.clone();
        kernels.retain(|kernel| {
            let ports = flatten(self.design.kernel_ports(kernel));
            let ports =
                BTreeSet::from_iter(ports.map(|port| (port.name, port.direction, port.bits)));
            kernel.checks_ports
                && kernel.joining.is_none()
                && seen.insert((&kernel.module.value, kernel.overrides(), ports))
        });
        kernels
    }

    pub fn options(&self) -> SpecOptions {
        let defines = self.design.defines.iter();
        let paths = self.paths.iter().map(|path| path.value.clone());
        let data = paths.filter(|path| !Language::is_code(path)).collect();
        SpecOptions {
            data,
            folder: self.design.spec.folder().into(),
            defines: defines.map(|own| (own.name.clone(), own.value.clone())).collect(),
            include_dirs: self.design.include_dirs.clone(),
        }
    }

    /// Reads the Verilog and VHDL files, but not the constraints and memory contents.
    pub fn read(&self) -> Result<Vec<Source>, Diagnostics> {
        let options = Arc::new(self.options());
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
