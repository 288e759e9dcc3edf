//! Checks the stubs that the user has edited, which cragen keeps as they are.

use std::collections::HashSet;
use std::path::PathBuf;

use super::{Action, Plan};
use crate::design::Kernel;
use crate::kernels;
use crate::text::Located;
use crate::{Design, Diagnostics, emit};

impl Plan {
    /// The module of each edited stub that no longer matches the spec, with warnings that say why.
    pub(super) fn mismatched_stubs(&self, design: &Design) -> Vec<(String, Diagnostics)> {
        const NOTE: &str = "the project files leave this stub out until it matches the spec; move it away to get a new one";
        let kept = self.changes.iter().filter(|change| change.action == Action::Keep);
        let kept: HashSet<_> = kept.map(|change| &change.path).collect();
        let mismatch = |kernel: &Kernel| {
            let path = Some(self.folder.join(emit::stub_path(kernel)))
                .filter(|path| kept.contains(path))?;
            let errors = kernels::check(&with_source(design, kernel, path)).err()?;
            Some((kernel.module.value.clone(), errors.with_note(NOTE).into_warnings()))
        };
        design.modules().filter(|kernel| kernel.is_stub).filter_map(mismatch).collect()
    }
}

/// The design as if `sources` named this stub.
fn with_source(design: &Design, stubbed: &Kernel, path: PathBuf) -> Design {
    let mut design = design.clone();
    for kernel in design.kernels.iter_mut().filter(|it| it.module.value == stubbed.module.value) {
        kernel.sources.insert(design.sources.len());
        kernel.is_stub = false;
    }
    design.sources.push(Located { value: path, span: stubbed.origin });
    design
}
