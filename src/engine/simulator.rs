//! What an engine produces: compiled Verilog, and the simulators that run it.

use std::sync::Arc;

use super::error::Error;
use super::signals::{Layout, Values};

type Start = dyn Fn() -> Result<Box<dyn Simulator>, Error> + Send + Sync;

#[derive(Clone)]
pub struct Compiled {
    pub layout: Arc<Layout>,
    /// Makes a simulator in its power-on state.
    pub start: Arc<Start>,
}

/// A running simulation.
pub trait Simulator {
    /// Takes the inputs from `values`, runs until nothing changes, and puts the outputs there. The
    /// caller lists the input words that changed in `new_inputs`, and this lists the output words
    /// that changed in `new_outputs`. An error says why the simulation cannot continue.
    fn settle(&mut self, values: &mut Values) -> Result<(), String>;

    /// Runs the `final` blocks.
    fn finish(&mut self) -> Result<(), String> {
        Ok(())
    }

    /// The internal signals that a waveform shows. Every simulator of a model gives the same list.
    fn traced(&self) -> Vec<Traced> {
        Vec::new()
    }

    /// Appends the words of each signal in [`traced`](Self::traced), least significant first. An
    /// unknown bit is Z where `bits` is set, else X.
    fn sample(&mut self, _bits: &mut Vec<u64>, _unknown: &mut Vec<u64>) {}
}

/// A named signal inside a design. An array gives one for each element, named like `regs[3]` or `m[1][0]`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Traced {
    /// The hierarchical path, starting with the top module. A generate block is like `stage[2]`.
    pub scope: Vec<String>,
    pub name: String,
    pub bits: u32,
}

/// A larger array is left out of a waveform.
pub const MAX_TRACED_ELEMENTS: u64 = 1024;
