//! The built-in four-state engine, which needs no other tool. Verilog that it cannot simulate
//! correctly is an error with a file and line.
//!
//! [`plan`] simplifies and orders the elaborated design, [`bytecode`] translates it, and
//! [`machine`] runs the result.

mod bytecode;
mod machine;
mod memory;
mod plan;
mod planned;
mod registers;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use super::error::Error;
use super::job::Job;
use super::power_on::{Adjustable, Inspectable, Start};
use super::signals::Layout;
use super::simulator::{Compiled, Simulator};
use crate::verilog;
use bytecode::Program;
use machine::{Machine, Trial};
pub use memory::can_hold;
use planned::Planned;

pub fn compile(job: &Job<'_>) -> Result<Compiled, Error> {
    verilog::with_deep_stack(|| {
        let planned = Planned::new(job)?;
        let program = Arc::new(planned.translate(job, false)?);
        Ok(compiled(Arc::new(planned.layout), program))
    })?
}

fn compiled(layout: Arc<Layout>, program: Arc<Program>) -> Compiled {
    let start =
        move || -> Result<Box<dyn Simulator>, Error> { Ok(Box::new(Machine::new(&program)?)) };
    Compiled { layout, start: Arc::new(start) }
}

pub fn adjustable(job: &Job<'_>) -> Result<Adjustable, Error> {
    verilog::with_deep_stack(|| {
        let mut planned = Planned::new(job)?;
        let dont_cares = plan::extract_dont_cares(&mut planned.plan, &planned.generated);
        let plain = Arc::new(planned.translate(job, false)?);
        let (registers, storage) = registers::list(&planned, &plain, &dont_cares);
        let Planned { plan, generated, .. } = &mut planned;
        let processes = plan.design.processes.iter_mut();
        processes.filter(|each| !generated.contains(&each.at.file)).for_each(plan::keep_unknowns);
        // The symbolic program is longer, and may exceed the limit on instructions. The search for
        // missing resets then uses concrete values only.
        let symbolic = planned.translate(job, true).ok().map(Arc::new);
        let (can_be_symbolic, size) = (symbolic.is_some(), plain.code.len() as u64);
        let ordinary = compiled(Arc::new(planned.layout), Arc::clone(&plain));
        let storage = Arc::new(storage);
        let start = move |start: &Start| -> Result<Box<dyn Inspectable>, Error> {
            let program = symbolic.as_ref().filter(|_| start.is_symbolic).unwrap_or(&plain);
            Ok(Box::new(Trial::new(program, &storage, start)?))
        };
        Ok(Adjustable {
            ordinary,
            registers: registers.into(),
            can_be_symbolic,
            limitation: None,
            size,
            start: Arc::new(start),
        })
    })?
}
