//! Compiled Verilog, from which circuits are made.

use std::fmt;

use super::engine::{self, Compiled, Job};
use super::{Engine, Error, Port, Source};
use crate::design::ports;
use crate::diagnostic::{Diagnostic, no_such};
use crate::verilog::{self, kernel_ports};
use crate::{Design, Diagnostics, emit};

/// The pipes' storage exists twice in a simulation: in the model, and in the scoreboards.
const MAX_STORAGE_BYTES: u64 = 1 << 30;

/// Verilog that an [`Engine`] has compiled. Compile once, and make any number of
/// [`Circuit`](super::Circuit)s from it.
#[derive(Clone)]
pub struct Model(pub(super) Compiled);

impl Model {
    /// Compiles any Verilog.
    ///
    /// # Errors
    ///
    /// The engine's tools are missing, or it cannot compile the sources.
    pub fn compile(top: &str, sources: &[Source], engine: Engine) -> Result<Self, Error> {
        engine.compile(&Job { top, sources, probes: &[] }).map(Self)
    }

    /// Compiles `<name>`: the shell around the kernels in the spec's `sources`, or around their stubs.
    /// The wires `k_<kernel>_<port>` can be read as if they were outputs.
    ///
    /// # Errors
    ///
    /// As for [`compile`](Self::compile), or a kernel's ports do not fit the spec.
    pub fn of_design(design: &Design, engine: Engine) -> Result<Self, Error> {
        refuse_huge_pipes(design)?;
        check_kernel_ports(design, engine)?;
        let mut sources = verilog::user_sources(design)?;
        sources.extend(emit::files(design).into_iter().map(generated));
        let probes: Vec<ports::Port> = design
            .kernels
            .iter()
            .flat_map(|kernel| design.kernel_facing_ports(kernel).ports)
            .collect();
        engine.compile(&Job { top: &design.name, sources: &sources, probes: &probes }).map(Self)
    }

    /// Compiles `<name>_shell`, whose `k_<kernel>_<port>` ports let a test bench play the kernels.
    ///
    /// # Errors
    ///
    /// As for [`compile`](Self::compile).
    pub fn of_shell(design: &Design, engine: Engine) -> Result<Self, Error> {
        refuse_huge_pipes(design)?;
        let sources: Vec<_> = emit::shell_rtl(design).into_iter().map(generated).collect();
        Self::compile(&design.shell_name(), &sources, engine)
    }

    /// Looks up a port once, for use in every cycle.
    ///
    /// # Errors
    ///
    /// The top module has no such port.
    pub fn port(&self, name: &str) -> Result<Port, Error> {
        self.0.layout.find(name).ok_or_else(|| {
            let known = self.0.layout.ports.iter().map(|(name, _)| name.as_str());
            Error::Misuse(no_such("port", name, known))
        })
    }

    /// The places in the Verilog that the embedded engine is known to simulate wrongly.
    pub fn warnings(&self) -> &Diagnostics {
        &self.0.warnings
    }
}

impl fmt::Debug for Model {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Model").finish_non_exhaustive()
    }
}

pub(super) fn generated(file: emit::File) -> Source {
    Source::new(file.path, file.text)
}

fn refuse_huge_pipes(design: &Design) -> Result<(), Error> {
    let bytes: u64 = design
        .pipes
        .iter()
        .map(|pipe| {
            u64::from(pipe.storage().capacity()) * u64::from(pipe.payload_bits().div_ceil(8))
        })
        .sum();
    if bytes > MAX_STORAGE_BYTES {
        let reason = format!(
            "the pipes hold {} MiB, and a simulation takes at most {}; lower `min_capacity`",
            bytes >> 20,
            MAX_STORAGE_BYTES >> 20
        );
        return Err(Error::TooLarge(reason));
    }
    Ok(())
}

/// Fails unless each kernel's ports fit the spec. Verilator reads what reticle cannot; the embedded
/// engine reports that itself when it compiles.
fn check_kernel_ports(design: &Design, engine: Engine) -> Result<(), Error> {
    let findings = kernel_ports::require_fit(design)?;
    let mut faults = Vec::new();
    for kernel in findings.unchecked.into_iter().filter(|_| engine == Engine::Verilator) {
        engine.require_tools()?;
        let declared =
            engine::declared_ports(&kernel.module.value, &verilog::user_sources(design)?)?;
        let misfits = kernel_ports::misfits(design, kernel, &declared).into_iter();
        faults.extend(misfits.map(|misfit| {
            Diagnostic::error(&design.spec, kernel.module.span, misfit.message, misfit.help)
        }));
    }
    if faults.is_empty() { Ok(()) } else { Err(Diagnostics::from_iter(faults).into()) }
}
