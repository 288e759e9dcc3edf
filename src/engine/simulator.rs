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
