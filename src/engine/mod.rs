//! The programs that run Verilog. An engine takes any text and the name of its top module.

mod embedded;
mod error;
mod lockstep;
pub mod power_on;
pub mod room;
pub mod signals;
mod threaded;
mod verilator;

use std::fmt;
use std::sync::Arc;

use crate::tools::{self, CXX, MAKE, MissingTools, VERILATOR};
use crate::verilog::Source;
pub use error::Error;
use signals::{Layout, Values};
pub use threaded::Threaded;
pub use verilator::{CacheEntry, evaluation_under_way, library};

/// What runs the Verilog.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Engine {
    /// In this process, with no tool installed. It has four states, so it catches unknown values.
    Embedded,
    /// Verilator, which also needs `make` and `g++`. It has two states and is faster, above all for large kernels.
    Verilator,
    /// Verilator, built so that a waveform holds the signals inside the design as well as its ports. That
    /// build takes longer.
    VerilatorTraced,
    /// Both at once. It stops when they differ in any bit that the embedded engine knows.
    Lockstep,
}

impl Engine {
    /// Verilator if it is installed, else the embedded engine.
    pub fn best_available() -> Self {
        if Self::Verilator.require_tools().is_ok() { Self::Verilator } else { Self::Embedded }
    }

    pub(crate) fn require_tools(self) -> Result<(), MissingTools> {
        match self {
            Self::Embedded => Ok(()),
            Self::Verilator | Self::VerilatorTraced | Self::Lockstep => {
                tools::require("the Verilator engine", &[VERILATOR, MAKE, CXX])
            }
        }
    }

    pub(super) fn compile(self, job: &Job<'_>) -> Result<Compiled, Error> {
        self.require_tools()?;
        match self {
            Self::Embedded => embedded::compile(job),
            Self::Verilator => verilator::compile(job, false),
            Self::VerilatorTraced => verilator::compile(job, true),
            Self::Lockstep => lockstep::compile(job),
        }
    }
}

impl fmt::Display for Engine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Embedded => "the embedded engine",
            Self::Verilator | Self::VerilatorTraced => "Verilator",
            Self::Lockstep => "both engines",
        })
    }
}

/// What to compile.
pub struct Job<'a> {
    pub top: &'a str,
    pub sources: &'a [Source],
    pub probes: &'a [Probe],
}

/// A wire to watch as if it were an output of the top module.
#[derive(Clone)]
pub struct Probe {
    pub name: String,
    pub bits: u32,
    /// The module that declares it, and the way to that from the top, like `top.shell`.
    pub module: String,
    pub scope: String,
}

type Start = dyn Fn() -> Result<Box<dyn Simulator>, Error> + Send + Sync;

#[derive(Clone)]
pub struct Compiled {
    pub layout: Arc<Layout>,
    /// Makes a simulator in its power-on state.
    pub start: Arc<Start>,
}

/// Running Verilog.
pub trait Simulator {
    /// Takes the inputs from `values`, runs until nothing changes, and puts the outputs there.
    /// Only the words in `new_inputs` have changed, and it lists those that it changes in `new_outputs`.
    /// The error says why the simulation cannot go on.
    fn settle(&mut self, values: &mut Values) -> Result<(), String>;

    /// Runs the `final` blocks.
    fn finish(&mut self) -> Result<(), String> {
        Ok(())
    }

    /// The signals that a waveform shows beside the ports. Every simulator of a model gives the same list.
    fn traced(&self) -> Vec<Traced> {
        Vec::new()
    }

    /// Appends each traced signal's words, least significant first, in that order. An unknown bit is
    /// Z where `bits` is set, else X.
    fn sample(&mut self, _bits: &mut Vec<u64>, _unknown: &mut Vec<u64>) {}
}

/// A named signal inside a design. An array gives one for each element, named like `regs[3]` or `m[1][0]`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Traced {
    /// From the top module's name down. A generate block is like `stage[2]`.
    pub scope: Vec<String>,
    pub name: String,
    pub bits: u32,
}

/// A larger array is left out of a waveform.
pub const MAX_TRACED_ELEMENTS: u64 = 1024;
