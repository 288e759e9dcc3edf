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

#[test]
fn a_search_that_cannot_decide_says_so() {
    let project = Project::case("no-reset");
    // The select is out of range, so the run with unknowns fails from every state.
    let state = "reg started = 0; reg [7:0] ticks; always @(posedge clock) ticks <= ticks + 1;";
    project.edit("hidden.v", "reg started;", state);
    project.edit(
        "hidden.v",
        "@* if (started)",
        "@* if (ticks[a_data + 8]) b_valid = 0; else if (started)",
    );
    let run = project.run(&sim("embedded", "hidden.yaml")).exits(0);
    run.says("the value of `ticks`").says("not every state was tried");
    project.edit("hidden.v", "[7:0] ticks;", "[7:0] ticks = 0;");
    project.run(&sim("embedded", "hidden.yaml")).exits(0).never_says("note");
}

fn healthy_kernel_passes(project: &Project, engine: &str) -> Run {
    let run = project.run(&sim(engine, "healthy.yaml")).exits(0);
    assert_eq!(run.text.matches("took 200").count(), 1, "{}", run.text);
    run
}

#[test]
fn registers_that_need_no_reset_pass() {
    healthy_kernel_passes(&Project::case("power-on"), "embedded").never_says("note");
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
    healthy_kernel_passes(&project, "verilator").says("not every state was tried");
}

/// Runs `power-on/{name}.yaml` on a kernel that only Verilator can run.
fn on_verilator_alone(project: &Project, name: &str) -> Run {
    let file = format!("{name}.sv");
    if !project.read(&file).contains(ONLY_VERILATOR) {
        project.edit(&file, "  assign a_ready", &format!("{ONLY_VERILATOR} assign a_ready"));
    }
    project.run(&sim("verilator", &format!("{name}.yaml")))
}

#[test]
#[ignore = "needs verilator, make and g++"]
fn verilator_alone_finds_missing_resets_in_structs_and_in_rare_states() {
    let project = Project::case("power-on").with_tools();
    let bugs = [
        ("four_state", "`state.four_state` has no reset"),
        ("two_state", "`state.two_state` has no reset"),
        ("nested", "`pairs.inner.count` has no reset"),
        ("port", "`flag` has no reset"),
    ];
    assert_found(&on_verilator_alone(&project, "structs").exits(1), &bugs);
    // Now reset leaves only one state in 256 as it was.
    let run = on_verilator_alone(project.edit("structs.sv", "//r ", ""), "structs").exits(1);
    assert_found(&run.says("4 passed"), &[("rare", "`rare` has no reset")]);
    project.edit("structs.sv", "rare == 77", "resetn && rare == 77");
    on_verilator_alone(&project, "structs").exits(0).never_says("note");
}

/// Each test of `power-on/dont_care.yaml`. It has the name of the variable that gets the X.
const DONT_CARES: [&str; 8] =
    ["in_reset", "at_once", "in_initial", "partly", "by_parameter", "wide", "ram", "declared"];

#[track_caller]
fn assert_depends_on_x(run: &Run, tests: &[&str]) {
    for test in tests {
        let start = format!("error[E513]: test `{test}` depends on an X");
        let end = format!("the X that is assigned to `{test}`");
        let is_it = |line: &str| line.starts_with(&start) && line.ends_with(&end);
        assert!(run.text.lines().any(is_it), "nothing on `{test}` in:\n{}", run.text);
    }
}

fn with_known_values(project: &Project) -> &Project {
    project.edit("dont_care.sv", "`define X 1'bx", "`define X 1'b0")
}

#[test]
fn an_x_is_no_reset() {
    let project = Project::case("power-on");
    let run = project.run(&sim("embedded", "dont_care.yaml")).exits(1).says("1 passed");
    assert_depends_on_x(&run, &DONT_CARES[..7]);
    assert_found(&run, &[("declared", "`declared` has no reset")]);
    run.says("test `through_logic` depends on an X").says("becomes 0x5");
    let run = with_known_values(&project).run(&sim("embedded", "dont_care.yaml"));
    run.exits(0).never_says("note");
}

#[test]
#[ignore = "needs verilator, make and g++"]
fn an_x_is_no_reset_on_verilator_alone() {
    let project = Project::case("power-on").with_tools();
    let run = on_verilator_alone(&project, "dont_care").exits(1).says("1 passed");
    assert_depends_on_x(&run, &DONT_CARES);
    run.says("test `through_logic` depends on an X");
    on_verilator_alone(with_known_values(&project), "dont_care").exits(0);
}

/// Verilator 5.006 cannot make a variable of this X.
#[test]
#[ignore = "needs verilator, make and g++"]
fn an_x_in_the_first_parameter_does_not_stop_the_search() {
    let project = Project::case("no-reset").with_tools();
    project.edit("hidden.v", "module k (", "module k #(parameter IDLE = 8'bx) (");
    project.edit("hidden.v", "a_data;", &format!("a_valid ? a_data : IDLE; {ONLY_VERILATOR}"));
    project.run(&sim("verilator", "hidden.yaml")).exits(1).says("`started` has no reset");
    project.edit("hidden.v", "reg started;", "reg started = 0;");
    project.run(&sim("verilator", "hidden.yaml")).exits(0).says("note");
}
