//! The input of an engine.

use crate::verilog::Source;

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
    /// The module that declares it. `scope` is the hierarchical name of that instance, like
    /// `top.shell`.
    pub module: String,
    pub scope: String,
}
