//! The largest legal designs, in a process that may have 1 GiB.

use crate::project::{Project, Run};

const DEEPEST: u32 = 1 << 24;

fn with_pipe(ty: &str, capacity: u32) -> Project {
    let pipe = format!(
        "{{name: p, type: {ty}, min_capacity: {capacity}, from: avalon_st, to: avalon_st}}"
    );
    let project = Project::new();
    project.write("t.yaml", format!("name: t\npipes: [{pipe}]\n"));
    project
}

#[test]
fn every_limit_at_once_generates_and_sim_says_why_not() {
    let spec = "
name: t
csr: {readback: true, data_width: 32}
kernels:
  - {name: k, args: [{name: a, type: i8192}], cluster: {latency: 4096}}
  - {name: m, memories: [{name: ddr, data_width: 1024, address_width: 64, max_burst: 1024}]}
globals: [{name: g, type: i8192, init: -1, readers: [k], writer: m}]
pipes:
  - {name: p, type: u8192, min_capacity: 16777216, from: {protocol: avalon_st, ready_latency: 64}, to: k}
  - {name: q, type: u8192, min_capacity: 16777216, from: k, to: csr}";
    let project = Project::new();
    project.write("t.yaml", spec);
    project.run_in_1_gib("generate t.yaml").exits(0);
    for command in ["sim", "sim --engine embedded", "generate --verify"] {
        project
            .run_in_1_gib(&format!("{command} t.yaml"))
            .exits(1)
            .says("a simulation takes at most 1024; lower `min_capacity`");
    }
}

#[test]
fn rams_that_do_not_fit_are_refused() {
    let cases = [
        ("u256", DEEPEST, "would take the embedded engine more than 1 GiB; use Verilator"),
        ("u512", DEEPEST, "would take the embedded engine more than 1 GiB; use Verilator"),
    ];
    for (ty, capacity, reason) in cases {
        with_pipe(ty, capacity).run_in_1_gib("sim t.yaml").exits(1).says(reason);
    }
}

#[test]
fn rams_that_the_system_cannot_allocate_are_refused() {
    let project = with_pipe("u192", DEEPEST);
    Run::of(&mut project.command_after("ulimit -v 786432", "sim t.yaml"))
        .exits(1)
        .says("769 MiB, more memory than this process can get; use Verilator");
}

#[test]
fn the_deepest_narrow_pipe_fits_the_embedded_engine() {
    with_pipe("u8", DEEPEST).run_in_1_gib("sim t.yaml").exits(0).says("self-test passed");
}

#[test]
fn a_test_with_more_beats_than_fit_fails_at_its_step() {
    let project = with_pipe("u8", 2);
    let send = "      - send: {pipe: p, file: zeros.bin}\n".repeat(4);
    let spec = project.read("t.yaml") + "tests:\n  - name: flood\n    steps:\n" + &send;
    project.write("t.yaml", spec).write("zeros.bin", vec![0; 16 << 20]);
    project
        .run_in_1_gib("sim t.yaml --cycles 1")
        .exits(1)
        .says("beats take more memory than this process can get")
        .says("--> t.yaml:");
}

#[test]
fn the_widest_beat_passes_and_so_does_a_reversal_in_groups() {
    with_pipe("u8192", 16).run_in_1_gib("sim t.yaml").exits(0).says("self-test passed");
    // The last group is a single bit, or a part of a group.
    for (ty, symbol_bits) in [("u129", 1), ("u600", 8)] {
        let project = with_pipe(&format!("{ty}, bits_per_symbol: {symbol_bits}"), 2);
        let high_first = "from: {protocol: avalon_st, first_symbol_in_high_order_bits: true}";
        project.edit("t.yaml", "from: avalon_st", high_first);
        project.run("generate t.yaml -o out").exits(0);
        assert!(project.read("out/rtl/t_shell.v").contains("p_reversed1"));
        project.run("sim t.yaml --cycles 100").exits(0);
    }
}

#[test]
#[ignore = "needs verilator, make and g++"]
fn verilator_takes_over_what_the_embedded_engine_cannot_hold() {
    let project = with_pipe("u200", DEEPEST).with_tools();
    project
        .run_in_1_gib("generate t.yaml --verify")
        .exits(0)
        .says("self-test passed on Verilator")
        .says("filled to 5000 beats only");
    project
        .run_in_1_gib("sim t.yaml --cycles 16777216")
        .exits(1)
        .says("cannot fill pipe `p`")
        .never_says("bug in cragen");
}

#[test]
#[ignore = "needs verilator, make and g++"]
fn rams_that_do_not_fit_verilator_are_refused() {
    let project = with_pipe("u512", DEEPEST).with_tools();
    project.run_in_1_gib("sim t.yaml").exits(1).says("memory may have run out");
}
