//! [`Design::generate`]: what `cragen generate` does, for a program such as a `build.rs`.
//!
//! The method is defined here, above `design`, because it checks the kernels and writes a folder.

use std::fmt;
use std::path::{Path, PathBuf};

use crate::kernels;
use crate::output::{Error, Obstacle, Plan};
use crate::{Design, Diagnostics};

/// Why [`Design::generate`] failed.
#[derive(thiserror::Error)]
#[non_exhaustive]
pub enum GenerateError {
    /// A kernel's Verilog cannot be read, or does not match the spec. Nothing was written.
    #[error(transparent)]
    Kernel(#[from] Diagnostics),

    /// The folder holds a file that cragen must not overwrite. Nothing was written.
    #[error("`{}` {reason}; move it away, or generate into another folder", path.display())]
    #[non_exhaustive]
    InTheWay {
        /// The first such file.
        path: PathBuf,
        /// Why it must not be overwritten.
        reason: &'static str,
    },

    /// The folder holds a design of another name. Nothing was written.
    #[error("`{}` holds the design `{name}`; generate into another folder, or delete that one", folder.display())]
    #[non_exhaustive]
    OtherDesign {
        /// The output folder.
        folder: PathBuf,
        /// The name of the design in it.
        name: String,
    },

    /// The folder, or its record of what cragen wrote, could not be read or written.
    #[error(transparent)]
    #[non_exhaustive]
    Folder(Box<dyn std::error::Error + Send + Sync>),
}

// `unwrap` and a `main` that returns an error print this form.
impl fmt::Debug for GenerateError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl Design {
    /// Writes what `cragen generate -o FOLDER` does, under the same rules: unchanged files are not
    /// touched, stale ones are removed, and none that cragen did not write is replaced. Calls and
    /// commands that share a folder take turns, and each finishes what an interrupted one left.
    ///
    /// ```
    /// # let scratch = tempfile::tempdir()?;
    /// # let out_dir = scratch.path();
    /// let design = cragen::Design::load("specs/adder.yaml")?;
    /// for file in design.input_files() {
    ///     println!("cargo:rerun-if-changed={}", file.display());
    /// }
    /// design.generate(out_dir.join("adder"))?;
    /// assert!(out_dir.join("adder/rtl/adder_ip.v").is_file());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// A file is in the way, or the folder holds another design or cannot be written.
    pub fn generate(&self, folder: impl AsRef<Path>) -> Result<(), GenerateError> {
        kernels::check(self)?;
        let written = Plan::new(self, folder.as_ref(), false).and_then(|mut plan| plan.apply());
        written.map_err(|error| match error {
            Error::InTheWay { path, obstacle: obstacle @ Obstacle::NotAFolder } => {
                GenerateError::Folder(format!("`{}` {}", path.display(), obstacle.reason()).into())
            }
            Error::InTheWay { path, obstacle } => {
                GenerateError::InTheWay { path, reason: obstacle.reason() }
            }
            Error::OtherDesign { folder, found, .. } => {
                GenerateError::OtherDesign { folder, name: found }
            }
            other => GenerateError::Folder(other.into()),
        })
    }
}
