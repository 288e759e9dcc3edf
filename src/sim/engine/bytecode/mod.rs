//! Runs plain synchronous Verilog, such as a shell, in four states and with no allocation.
//!
//! reticle's own simulator allocates for every operand. So the design that reticle has elaborated is
//! translated once into instructions on 64-bit words. A translation gives `None` for anything that it
//! does not know, such as a delay or a system task, and reticle's simulator then runs the whole design.

mod expressions;
mod hierarchy;
mod machine;
mod program;
mod statements;
#[cfg(test)]
mod tests;
mod vectors;
mod word;

pub use hierarchy::translate;
pub use machine::Machine;
pub use program::Program;
