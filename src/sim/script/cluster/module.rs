//! A cluster's module with no shell around it, and a trace of its outputs.

use std::collections::HashMap;
use std::hash::BuildHasher;
use std::sync::Arc;

use rustc_hash::FxBuildHasher;

use crate::design::ports::{CLOCK, Port};
use crate::design::{Design, Kernel};
use crate::engine::power_on::{Adjustable, Contents, Start};
use crate::engine::{Compiled, Job, Simulator};
use crate::sim::rust_kernel::RustKernelInstance;
use crate::sim::{Circuit, Engine, Error, Model};
use crate::verilog::logic::Word;

/// The modules that have been compiled alone, by name.
type Modules = HashMap<String, Model>;

pub fn alone(design: &Design, kernel: &Kernel, modules: &mut Modules) -> Result<Circuit, Error> {
    let name = &kernel.module.value;
    if !modules.contains_key(name) {
        modules.insert(name.clone(), compile(design, name)?);
    }
    Circuit::new(&modules[name])
}

/// Uses the embedded engine, which compiles quickly, unless only Verilator can read the module. The
/// model starts from zeros and prints nothing, and its assertions are off, since the items are not
/// the test's.
fn compile(design: &Design, top: &str) -> Result<Model, Error> {
    let job = Job { top, sources: &crate::kernels::sources(design)?, probes: &[] };
    let Adjustable { ordinary: Compiled { layout, .. }, registers, start, .. } =
        Adjustable::compile(&job, Engine::Embedded, &[])
            .or_else(|_| Adjustable::compile(&job, Engine::Verilator, &[]))?;
    let zeros: Contents = Arc::new(|_| Word::ZERO);
    let how =
        Start { contents: vec![zeros; registers.len()], is_symbolic: false, has_checks: false };
    let start = move || -> Result<Box<dyn Simulator>, crate::engine::Error> { Ok(start(&how)?) };
    Ok(Model::plain(Compiled { layout, start: Arc::new(start) }))
}

pub trait Module {
    /// Returns to power-on, as far as it can.
    fn power_on(&mut self) -> Result<(), Error>;

    fn drive(&mut self, port: &str, words: &[u64]) -> Result<(), Error>;

    fn settle(&mut self) -> Result<(), Error>;

    /// A hash of an output, unless a bit of it is unknown.
    fn output(&mut self, port: &str) -> Result<Option<u64>, Error>;
}

impl Module for Circuit {
    fn power_on(&mut self) -> Result<(), Error> {
        self.restart()
    }

    fn drive(&mut self, port: &str, words: &[u64]) -> Result<(), Error> {
        self.set_words(self.model().port(port)?, words.iter().copied());
        Ok(())
    }

    fn settle(&mut self) -> Result<(), Error> {
        Circuit::settle(self)
    }

    fn output(&mut self, port: &str) -> Result<Option<u64>, Error> {
        Ok(self.words(self.model().port(port)?).map(|words| FxBuildHasher.hash_one(words)))
    }
}

impl Module for RustKernelInstance {
    fn power_on(&mut self) -> Result<(), Error> {
        Ok(())
    }

    fn drive(&mut self, port: &str, words: &[u64]) -> Result<(), Error> {
        self.force_input(port, words);
        Ok(())
    }

    fn settle(&mut self) -> Result<(), Error> {
        self.update()
    }

    fn output(&mut self, port: &str) -> Result<Option<u64>, Error> {
        Ok(self.output_of(port).map(|value| FxBuildHasher.hash_one(value)))
    }
}

/// A module's outputs over time, which is counted in clock edges with `enable` high.
pub struct Trace {
    /// When each item entered.
    entries: Vec<usize>,
    /// For each output, its hash before each edge.
    outputs: Vec<Vec<Option<u64>>>,
    edges: usize,
}

impl Trace {
    pub fn new(outputs: usize) -> Self {
        Self { entries: Vec::new(), outputs: vec![Vec::new(); outputs], edges: 0 }
    }

    /// Whether an item's results should be on the outputs before the next edge.
    pub fn has_result(&self, latency: u32) -> bool {
        let entry = self.edges.checked_sub(latency as usize);
        entry.is_some_and(|entry| self.entries.binary_search(&entry).is_ok())
    }

    /// Clocks the module once, with the inputs that it has. `edge` is `None` in a stall, and
    /// otherwise says whether an item enters.
    pub fn clock(
        &mut self,
        module: &mut dyn Module,
        outputs: &[Port],
        edge: Option<bool>,
    ) -> Result<(), Error> {
        module.drive(CLOCK, &[0])?;
        module.settle()?;
        if let Some(enters) = edge {
            for (port, seen) in outputs.iter().zip(&mut self.outputs) {
                seen.push(module.output(&port.name)?);
            }
            self.entries.extend(enters.then_some(self.edges));
            self.edges += 1;
        }
        module.drive(CLOCK, &[1])?;
        module.settle()
    }

    /// The result that a shell built for this latency would take for each item.
    fn results(&self, port: usize, latency: u32) -> impl Iterator<Item = Option<u64>> {
        self.entries.iter().map(move |entry| self.outputs[port][entry + latency as usize])
    }

    /// An unknown result agrees with any, since random items may divide by zero.
    pub fn agrees(&self, other: &Self, port: usize, latency: u32) -> bool {
        let mut pairs = self.results(port, latency).zip(other.results(port, latency));
        pairs.all(|(one, other)| one.zip(other).is_none_or(|(one, other)| one == other))
    }

    pub fn varies(&self, port: usize, latency: u32) -> bool {
        let mut known = self.results(port, latency).flatten();
        known.next().is_some_and(|first| known.any(|result| result != first))
    }
}
