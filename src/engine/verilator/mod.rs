//! The engine that builds Verilog into a shared library with Verilator, and loads that.
//!
//! The library holds the model and `templates/verilator/shim.cpp`, which gives it a C interface.

mod build;
mod cache;
mod instance;
mod library;
mod memory_files;
mod patches;
mod trace;
mod variable;
mod variable_hooks;

use std::sync::Arc;

use super::error::Error;
use super::job::Job;
use super::power_on::{Adjustable, Inspectable, Register, Start};
use super::signals::Layout;
use super::simulator::Compiled;
pub use build::library;
pub use cache::Entry as CacheEntry;
use instance::Verilated;
pub use instance::evaluation_under_way;
use library::Library;

fn load(job: &Job<'_>, is_traced: bool) -> Result<(Arc<Library>, Arc<Layout>), Error> {
    let path = if is_traced { build::traced_library(job) } else { build::library(job, &[]) }?;
    let library = Library::load(&path).map_err(|error| {
        Error::Build(format!(
            "cannot load `{}`: {error}; delete it to build it again",
            path.display()
        ))
    })?;
    let layout = Arc::new(Layout::new(library.ports.clone())?);
    Ok((Arc::new(library), layout))
}

pub fn compile(job: &Job<'_>, is_traced: bool) -> Result<Compiled, Error> {
    let (library, layout) = load(job, is_traced)?;
    Ok(compiled(library, layout, job.top.into()))
}

fn compiled(library: Arc<Library>, layout: Arc<Layout>, top: String) -> Compiled {
    Compiled {
        layout: Arc::clone(&layout),
        start: Arc::new(move || Ok(Box::new(Verilated::start(&library, &layout, &top)?))),
    }
}

pub fn adjustable(job: &Job<'_>, is_traced: bool, shell: &[String]) -> Result<Adjustable, Error> {
    let ((library, layout), top) = (load(job, is_traced)?, job.top.to_owned());
    let (mut sample, mut chosen, mut registers) =
        (Verilated::start(&library, &layout, &top)?, Vec::new(), Vec::<Register>::new());
    let variables = sample.start_trial(true);
    // A shell's ports are always among them. An empty list would hide every missing reset.
    if variables.is_empty() && !shell.is_empty() {
        return Err(Error::Build(
            "cragen cannot find the registers in the C++ that this release of Verilator writes"
                .into(),
        ));
    }
    for (index, variable) in variables.iter().enumerate() {
        // SAFETY: `sample` is alive.
        let register =
            unsafe { variable.register(registers.last().map_or(0, |last| last.words.end)) };
        let scope = format!("{}.", register.scope);
        let is_in_top = register.scope.is_empty() || register.scope == top;
        if !is_in_top && !shell.iter().any(|start| scope.starts_with(start)) {
            chosen.push((index, register.words.start));
            registers.push(register);
        }
    }
    let ordinary = compiled(Arc::clone(&library), Arc::clone(&layout), top.clone());
    let size = registers.len() as u64;
    let start = move |start: &Start| -> Result<Box<dyn Inspectable>, Error> {
        let mut model = Verilated::start(&library, &layout, &top)?;
        let all = model.start_trial(start.has_checks);
        for (&(index, first), contents) in chosen.iter().zip(&start.contents) {
            // SAFETY: `model` is alive, and has the same variables as `sample` had.
            unsafe { all[index].write(contents, first) };
            model.registers.push(all[index]);
        }
        Ok(Box::new(model))
    };
    Ok(Adjustable {
        ordinary,
        registers: registers.into(),
        can_be_symbolic: false,
        size,
        start: Arc::new(start),
    })
}
