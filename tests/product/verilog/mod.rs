//! What a kernel's Verilog must do for a pass, on every engine.

mod checks;
mod instances;
mod memory_files;
mod reading;
mod resets;

use crate::project::Project;

/// A declaration that the embedded engine refuses, so that only Verilator runs the kernel.
const ONLY_VERILATOR: &str = "string title = \"k\";";

fn case_for(engine: &str, name: &str) -> Project {
    let project = Project::case(name);
    if engine == "verilator" { project.with_tools() } else { project }
}

/// Runs `sim` with the shortest possible self-test.
fn sim(engine: &str, spec: &str) -> String {
    format!("sim {spec} --cycles 1 --engine {engine}")
}
