//! [`Design::load`] and [`Design::parse`].
//!
//! They are defined here, above `design`, because joining a module needs the ports in its Verilog.

use std::path::Path;

use crate::text::TextFile;
use crate::{Design, Diagnostics, kernels, spec};

impl Design {
    /// Reads and checks a spec file. It also reads the ports of a module that has `connect`,
    /// `assign`, `results` or `ap_ctrl_hs`.
    ///
    /// # Errors
    ///
    /// Every error in the spec, or the reason that it or such a module could not be read.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Diagnostics> {
        Self::from_file(spec::load(path.as_ref())?, &kernels::declared_ports)
    }

    /// Checks a spec held in memory. Messages name `path`, and `sources` are relative to it.
    ///
    /// # Errors
    ///
    /// As for [`load`](Self::load).
    pub fn parse(yaml: &str, path: impl AsRef<Path>) -> Result<Self, Diagnostics> {
        let file = TextFile::new(path.as_ref(), yaml.trim_start_matches('\u{feff}'));
        Self::from_file(file, &kernels::declared_ports)
    }
}
