//! Proves a shell right for every input and all time.
//!
//! The shipped Verilog gets its [`properties`] added, and is cut into parts that are proved one by
//! one, by induction over a single cycle. A part may take an earlier one's properties as given.

mod parts;
mod properties;
#[cfg(test)]
pub mod samples;
mod solver;
#[cfg(test)]
mod tests;
mod yosys;

use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use rayon::prelude::*;

use crate::tools::{self, MissingTools, SMTBMC, YOSYS, Z3};
use crate::{Design, disk, emit};
pub use parts::Plan;

#[derive(Clone, Copy)]
pub struct Settings {
    /// For each part.
    pub timeout: Duration,
    /// The cycles to search for a failure when induction fails, or for a cover.
    pub depth: u32,
    /// Also reach each cover, to show that the assumptions leave the proof something to say.
    pub with_covers: bool,
}

/// A property or a cover, for people.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Property {
    /// The argument, register or the like, if the part has several.
    pub topic: String,
    pub words: String,
    /// It only helps induction along, and promises the user nothing.
    pub is_lemma: bool,
}

#[derive(Debug, PartialEq, Eq)]
pub enum Verdict {
    /// It holds in every cycle after a reset.
    Proved,
    /// So too, if these other parts do, which are not proved.
    ProvedIf(Vec<String>),
    /// It holds for this many cycles, but induction fails. The trace starts from a state that may
    /// be out of reach.
    Bounded {
        cycles: u32,
        unproved: Vec<Property>,
        trace: PathBuf,
    },
    /// The trace starts from reset, in cycle 0.
    Failed {
        cycle: u32,
        broken: Vec<Property>,
        trace: PathBuf,
    },
    /// A FIFO's addresses repeat after this many steps, if ever, and not after all that it needs.
    WrongTaps {
        period: Option<u32>,
        needed: u32,
    },
    /// It is proved, but these covers were not reached.
    Uncovered(Vec<Property>),
    TimedOut,
}

#[derive(Debug)]
pub struct Finding {
    pub title: String,
    pub verdict: Verdict,
    pub properties: Vec<Property>,
    pub covers_reached: usize,
    /// The storage was proved at this width, and not its own.
    pub narrowed_bits: Option<u32>,
    pub time: Duration,
}

pub fn require_tools() -> Result<(), MissingTools> {
    tools::require("proving", &[YOSYS, SMTBMC, Z3])
}

/// Works in `folder`, which must be empty, and leaves the Verilog, logs and traces there.
pub fn prove(design: &Design, settings: Settings, folder: &Path) -> io::Result<Vec<Finding>> {
    let findings = Plan::new(design, &emit::shell_rtl(design), folder).prove_all(settings);
    findings.map_err(|error| disk::explain_in(folder, error))
}

impl Plan<'_> {
    fn prove_all(&self, settings: Settings) -> io::Result<Vec<Finding>> {
        let findings = (0..self.len())
            .into_par_iter()
            .with_max_len(1)
            .map(|index| self.prove(index, settings));
        let mut findings: Vec<_> = findings.collect::<Result<_, _>>()?;
        for index in 0..self.len() {
            let givens = self.givens(index).into_iter().map(|given| &findings[given]);
            let unproved = givens
                .filter(|given| !matches!(given.verdict, Verdict::Proved | Verdict::Uncovered(_)));
            let unproved = Vec::from_iter(unproved.map(|given| given.title.clone()));
            if findings[index].verdict == Verdict::Proved && !unproved.is_empty() {
                findings[index].verdict = Verdict::ProvedIf(unproved);
            }
        }
        Ok(findings)
    }
}
