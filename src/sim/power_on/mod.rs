//! Finds a missing reset: a register whose value at power-on decides whether a test passes.
//!
//! A symbolic run, in which an unknown condition takes both branches, clears most designs at once.
//! If an unknown reaches a port there, [`search`] looks for a real power-on state that fails the test.
//! Nothing is reported without one, so no healthy design fails.

mod blame;
mod search;
mod solve;
mod trials;

use std::sync::{Arc, OnceLock};

pub use blame::{Blame, Cause};
use search::Search;
pub use trials::{Played, Traffic};

use super::{Engine, Error, Model, Source};
use crate::engine::power_on::{Adjustable, Register};
use crate::engine::{Compiled, Job, Probe};
use crate::{Design, verilog};

/// What a model was compiled from, to compile it again for any power-on state once a test needs that.
pub struct Subject {
    top: String,
    sources: Vec<Source>,
    probes: Vec<Probe>,
    engine: Engine,
    /// How the paths of the shell's own signals start.
    shell: [String; 3],
    /// The kernels that are Rust blocks.
    pub played: Vec<usize>,
    embedded: OnceLock<Result<Adjustable, String>>,
    verilated: OnceLock<Result<Adjustable, String>>,
    /// Without the code that is only for simulation, if there is any and the rest can run.
    synthesized: OnceLock<Option<Adjustable>>,
}

pub enum Finding<'s> {
    Missing(Blame<'s>),
    /// An unknown reaches a port from this register, but no value that was tried fails the test.
    Reaches {
        register: &'s Register,
        was_exhaustive: bool,
    },
    Unchecked(String),
}

/// Runs the test on a model.
pub type Play<'a> = dyn FnMut(&Model, Traffic) -> Result<Played, Error> + 'a;

impl Subject {
    /// `None` if the design has no Verilog of the user's.
    pub fn new(design: &Design, job: &Job<'_>, engine: Engine, played: &[usize]) -> Option<Self> {
        let module = design.shell_name();
        let instance = format!("{}.{}.", job.top, design.shell_instance());
        (!design.sources.is_empty()).then(|| Self {
            top: job.top.into(),
            sources: job.sources.to_vec(),
            probes: job.probes.to_vec(),
            engine,
            shell: [instance, format!("{module}."), format!("{module}_")],
            played: played.to_vec(),
            embedded: OnceLock::new(),
            verilated: OnceLock::new(),
            synthesized: OnceLock::new(),
        })
    }

    /// For ordinary runs. On the embedded engine, one elaboration serves those and the search.
    pub fn compile(&self) -> Result<Compiled, Error> {
        if self.engine != Engine::Embedded {
            return Ok(self.engine.compile(&self.job())?);
        }
        let design = Adjustable::compile(&self.job(), self.engine, &self.shell)?;
        let ordinary = design.ordinary.clone();
        self.embedded.get_or_init(|| Ok(design));
        Ok(ordinary)
    }

    fn job(&self) -> Job<'_> {
        Job { top: &self.top, sources: &self.sources, probes: &self.probes }
    }

    pub fn search(&self, seed: u64, has_passed: bool, play: &mut Play<'_>) -> Option<Finding<'_>> {
        let finding = self.search_as_simulated(seed, has_passed, play);
        if !has_passed || matches!(finding, Some(Finding::Missing(_))) {
            return finding;
        }
        // An initial value that only a simulator reads is none in the hardware.
        let synthesized = self.synthesized.get_or_init(|| {
            let job = Job { sources: &verilog::as_synthesized(&self.sources)?, ..self.job() };
            Adjustable::compile(&job, Engine::Embedded, &self.shell).ok()
        });
        match synthesized.as_ref().map(|design| Search::run(design, seed, true, play)) {
            Some(Ok(missing @ Some(Finding::Missing(_)))) => missing,
            _ => finding,
        }
    }

    /// The embedded engine does it wherever it can run the design, since only it can be symbolic.
    fn search_as_simulated(
        &self,
        seed: u64,
        has_passed: bool,
        play: &mut Play<'_>,
    ) -> Option<Finding<'_>> {
        let verilator = matches!(self.engine, Engine::Verilator | Engine::VerilatorTraced);
        let engines = [(&self.embedded, Engine::Embedded), (&self.verilated, self.engine)];
        let mut obstacle = String::new();
        for (compiled, engine) in &engines[..1 + usize::from(verilator)] {
            let compiled = compiled.get_or_init(|| {
                Adjustable::compile(&self.job(), *engine, &self.shell)
                    .map_err(|error| error.to_string())
            });
            match compiled.as_ref().map(|design| Search::run(design, seed, has_passed, play)) {
                Ok(Ok(finding)) => return finding,
                Ok(Err(_)) if !has_passed => return None,
                Ok(Err(error)) => obstacle = error.to_string(),
                Err(reason) => obstacle.clone_from(reason),
            }
        }
        has_passed.then_some(Finding::Unchecked(obstacle))
    }
}

/// Each word's value is a function of its index.
fn contents(
    word: impl Fn(usize) -> crate::verilog::logic::Word + Send + Sync + 'static,
) -> crate::engine::power_on::Contents {
    Arc::new(word)
}
