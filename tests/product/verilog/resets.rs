//! A missing reset fails a test that it can affect, and no other.

use cragen::Design;
use cragen::sim::{Bench, Engine};

use super::{ONLY_VERILATOR, case_for, sim};
use crate::project::{Project, Run};

/// Each test of `power-on/t.yaml`, and what its error says. Verilator alone finds all but the last
/// two.
const BUGS: [(&str, &str); 13] = [
    ("bad_when_0", "`bad_when_0` has no reset"),
    ("bad_when_1", "`bad_when_1` has no reset"),
    ("left_and_right", "t` has no reset"),
    ("state", "`state` has no reset"),
    ("ram", "`ram` is read before it is written"),
    ("two_state", "`two_state` has no reset"),
    ("level", "`level` has no reset"),
    ("address", "`address` has no reset"),
    ("wide", "`wide` has no reset"),
    ("latched", "`latched` has no reset"),
    ("stages", "_stage`"),
    ("counter", "`counter` has no reset"),
    ("timer", "`timer` has no reset"),
];

#[track_caller]
fn assert_found(run: &Run, bugs: &[(&str, &str)]) {
    for (test, words) in bugs {
        let start = format!("error[E513]: test `{test}` depends on the state at power-on");
        let is_it = |line: &str| line.starts_with(&start) && line.contains(words);
        assert!(run.text.lines().any(is_it), "nothing on `{test}` in:\n{}", run.text);
    }
}

fn both_flags_are_found(engine: &str) {
    let project = case_for(engine, "no-reset");
    for seed in 1..4 {
        let run = |spec| project.run(&format!("{} --seed {seed}", sim(engine, spec))).exits(1);
        run("t.yaml").says("`running` has no reset").says("k.v:5:7");
        run("hidden.yaml")
            .says("`started` has no reset")
            .says("hidden.v:5:7")
            .says("`started = 0`");
    }
    project.edit("hidden.v", "reg started;", "reg started = 0;");
    project.run(&sim(engine, "hidden.yaml")).exits(0).never_says("note");
}

#[test]
fn a_flag_with_no_reset_fails_on_the_embedded_engine() {
    both_flags_are_found("embedded");
    let project = Project::case("no-reset");
    project.run("generate hidden.yaml --verify").exits(1).says("`started` has no reset");
    project
        .edit("k.v", "if (done)", "if (!resetn || done)")
        .run(&sim("embedded", "t.yaml"))
        .exits(0);
}

#[test]
#[ignore = "needs verilator, make and g++"]
fn a_flag_with_no_reset_fails_on_verilator() {
    both_flags_are_found("verilator");
}

#[test]
fn an_initial_value_that_synthesis_does_not_see_is_no_reset() {
    for [off, on] in [
        ["`ifndef SYNTHESIS", "`endif"],
        ["// synthesis translate_off", "// synthesis translate_on"],
    ] {
        for (declaration, status) in [("reg started;", 1), ("reg started = 0;", 0)] {
            let text = format!("{declaration}\n{off}\ninitial started = 0;\n{on}");
            let project = Project::case("no-reset");
            let run = project
                .edit("hidden.v", "reg started;", &text)
                .run(&sim("embedded", "hidden.yaml"));
            assert_eq!(run.exits(status).text.contains("`started` has no reset"), status == 1);
        }
    }
}

#[test]
fn a_bench_finds_a_missing_reset() {
    let project = Project::case("no-reset");
    let design = Design::load(project.path("hidden.yaml")).unwrap();
    let error = Bench::new(&design, Engine::Embedded).unwrap().run_tests(1).unwrap_err();
    assert!(error.to_string().contains("`started` has no reset"), "{error}");
}

#[test]
fn a_test_in_rust_finds_a_missing_reset() {
    let project = Project::case("no-reset");
    let run = || {
        let design = Design::load(project.path("hidden.yaml")).unwrap();
        Bench::new(&design, Engine::Embedded)?.run_test("two of three", 1, |bench| {
            bench.send("a", [1, 2, 3])?;
            match bench.receive("b", 2)?[0].value == 2.into() {
                true => Ok(()),
                false => Err(std::io::Error::other("the first beat came through").into()),
            }
        })
    };
    let error = run().unwrap_err().to_string();
    assert!(error.contains("`started` has no reset") && error.contains("came through"), "{error}");
    project.edit("hidden.v", "reg started;", "reg started = 0;");
    assert_eq!(run().unwrap(), [""; 0]);
}

#[test]
fn each_kind_of_missing_reset_is_found_and_its_fix_passes() {
    let project = Project::case("power-on");
    let run = project.run(&sim("embedded", "t.yaml")).exits(1).says("0 passed");
    assert_found(&run, &BUGS);
    run.says("if `ram[11]` of `t.").says("powers up as 0x5a");
    project.edit("k.sv", "//r ", "").run(&sim("embedded", "t.yaml")).exits(0).never_says("note");
}

#[test]
fn a_bad_value_that_only_a_stall_shows_fails_with_every_seed() {
    let project = Project::case("no-reset");
    let bug = "reg first, corrupt; always @(posedge clock) first <= !resetn;
               reg lost; always @(posedge clock) if (first && corrupt && !b_ready) lost <= resetn; else if (!resetn) lost <= 0;
               assign a_ready = b_ready, b_data = a_data + lost;";
    project.edit("hidden.v", "reg started;", "reg started = 0;");
    project.edit("hidden.v", "assign a_ready = b_ready, b_data = a_data;", bug);
    for seed in 1..5 {
        let run = project.run(&format!("{} --seed {seed}", sim("embedded", "hidden.yaml")));
        run.exits(1).says("`corrupt` has no reset");
    }
}

#[test]
fn registers_that_fail_only_together_are_both_named() {
    let project = Project::case("no-reset");
    let flags =
        "reg started = 0, one, other; always @(posedge clock) {one, other} <= {one, other};";
    project.edit("hidden.v", "reg started;", flags).edit(
        "hidden.v",
        "if (started)",
        "if (started || one && other)",
    );
    let run = project.run(&sim("embedded", "hidden.yaml")).exits(1);
    run.says("`one` of `t.k_kernel` powers up as 0x1")
        .says("`other` of `t.k_kernel` powers up as 0x1");
}

#[test]
fn a_value_that_is_first_used_late_in_a_long_test_is_found() {
    let project = Project::case("no-reset");
    project.edit("hidden.yaml", "steps: [", "steps: [{idle: 30000}, ");
    project.run(&sim("embedded", "hidden.yaml")).exits(1).says("`started` has no reset");
}

fn healthy_kernel_passes(project: &Project, engine: &str) {
    let run = project.run(&sim(engine, "healthy.yaml")).exits(0).never_says("note");
    assert_eq!(run.text.matches("took 200").count(), 1, "{}", run.text);
}

#[test]
fn registers_that_need_no_reset_pass() {
    healthy_kernel_passes(&Project::case("power-on"), "embedded");
}

#[test]
#[ignore = "needs verilator, make and g++"]
fn verilator_alone_finds_missing_resets_and_passes_a_healthy_kernel() {
    let project = Project::case("power-on").with_tools();
    for file in ["k.sv", "healthy.sv"] {
        project.edit(file, "endmodule", &format!("{ONLY_VERILATOR} endmodule"));
    }
    project.run(&sim("embedded", "t.yaml")).exits(1).says("does not support");
    assert_found(&project.run(&sim("verilator", "t.yaml")).exits(1), &BUGS[..11]);
    healthy_kernel_passes(&project, "verilator");
}

#[test]
#[ignore = "needs verilator, make and g++"]
fn verilator_alone_finds_a_missing_reset_in_an_unpacked_struct() {
    let project = Project::case("no-reset").with_tools();
    let state = "typedef struct { logic stuck; } state_t; state_t state;
                 always @(posedge clock) if (a_valid && a_data == 99) state.stuck <= 0;";
    project.edit("hidden.v", "reg started;", &format!("reg started = 0; {state} {ONLY_VERILATOR}"));
    project.edit("hidden.v", "b_data = a_data;", "b_data = a_data + state.stuck;");
    project.run(&sim("verilator", "hidden.yaml")).exits(1).says("`state.stuck` has no reset");
}
