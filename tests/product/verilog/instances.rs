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

#[test]
fn a_value_that_verilog_would_change_is_refused() {
    let cases = [
        ("WIDE: 0xff00000001", "WIDE: 0x1ff00000001", "has 40 bits, which cannot hold"),
        ("WIDE: 0xff00000001", "WIDE: -0x8000000001", "has 40 bits, which cannot hold"),
        ("WIDE: 0xff00000001", "WIDE: 2.5", "cannot hold 2.5"),
        ("WIDE: 0xff00000001", "WIDE: too long", "cannot hold \"too long\""),
        ("OFFSET: -3", "OFFSET: '3'", "is a number, but \"3\" is a string"),
        ("GAIN: 1.5", "GAIN: high", "is a number"),
        ("GAIN: 1.5", "MODE: TRUE", "is a string, but 1 is a number"),
        ("TABLE: tables/entries.hex", "TABLE: 5", "is a string"),
        ("SPEED: 2", "SPEED: 1", "`FAST` is 2"),
        ("SPEED: 2", "SPEED: FAST", "`FAST` is 2"),
    ];
    for (old, new, words) in cases {
        let project = case_for("embedded", "parameters");
        project.edit("t.yaml", old, new);
        project.run("check t.yaml").exits(1).says("error[E613]").says(words);
    }
    for value in ["-1", "-0x8000000000", "3.0", "short"] {
        let project = case_for("embedded", "parameters");
        project.edit("t.yaml", "WIDE: 0xff00000001", &format!("WIDE: {value}"));
        project.run("check t.yaml").exits(0);
    }
}
