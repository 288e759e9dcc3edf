//! What the top module does with a kernel's module: parameters, macros and an open `inout`.

use super::{case_for, sim};

fn parameters_macros_and_an_inout_work_on(engine: &str) {
    let project = case_for(engine, "parameters");
    project.run(&sim(engine, "t.yaml")).exits(0).says("1 passed");
    // On Verilator this also shows that a macro is part of the cache's key.
    project.edit("t.yaml", "BASE: 40", "BASE: 41");
    project.run(&sim(engine, "t.yaml")).exits(1).says("error[E510]");
}

#[test]
fn parameters_macros_and_an_inout_work_on_the_embedded_engine() {
    parameters_macros_and_an_inout_work_on("embedded");
}

#[test]
#[ignore = "needs verilator"]
fn parameters_macros_and_an_inout_work_on_verilator() {
    parameters_macros_and_an_inout_work_on("verilator");
}
