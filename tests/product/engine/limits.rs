//! Verilog that never ends or is too large, with 1 GiB of memory.

use super::{SIM, kernel_with};

/// Each macro uses the one before it twice.
fn doubling_macros(count: usize) -> String {
    let double = |n| format!("`define A{} `A{n}+`A{n}\n", n + 1);
    format!("`define A0 1+1\n{}wire w = `A{count};", String::from_iter((0..count).map(double)))
}

#[test]
fn a_runaway_macro_or_include_stops_every_command() {
    let cases = [
        (doubling_macros(29), "tokens"),
        ("`define A `A\nwire w = `A;".into(), "200"),
        ("`include \"k.sv\"".into(), "200"),
    ];
    for (body, limit) in cases {
        let project = kernel_with(&body);
        for command in ["check t.yaml", "generate --verify t.yaml", SIM] {
            project.run_in_1_gib(command).exits(1).says("--> k.sv:").says(limit);
        }
        assert!(!project.path("generated").exists());
    }
    kernel_with(&doubling_macros(8)).run_in_1_gib(SIM).exits(0);
}

#[test]
fn a_source_past_a_limit_is_refused() {
    let wires = String::from_iter((0..700_000).map(|n| format!("wire w{n};\n")));
    for (body, limit) in [(wires, "tokens"), ("// padding\n".repeat(2_000_000), "16 MiB")] {
        kernel_with(&body).run_in_1_gib(SIM).exits(1).says("k.sv").says(limit);
    }
}

/// Each case is the body of a kernel, and words of its error.
fn assert_refused_by_line(cases: &[(&str, &str)]) {
    for (body, words) in cases {
        kernel_with(body).run_in_1_gib(SIM).exits(1).says("k.sv:").says(words);
    }
}

#[test]
fn what_would_not_settle_or_fit_is_refused_by_line() {
    assert_refused_by_line(&[
        ("wire p, q; assign p = !q & n[0], q = p;", "loop through"),
        ("function automatic int f(int x); return f(x + 1); endfunction wire w = f(0);", "deep"),
        ("k again(clock, resetn, start, );", "5000"),
        ("reg [2000000000:0] wide = 1;", "1048576 bits"),
        ("reg [63:0] vast [1 << 30]; always @(posedge clock) vast[n] <= 1;", "elements"),
    ]);
}

#[test]
#[ignore = "slow unless optimized"]
fn a_loop_that_does_not_end_is_refused_by_line() {
    assert_refused_by_line(&[
        ("reg [2:0] j; always @(posedge clock) for (j = 0; j < 8; j++) ;", "does not end"),
        (
            "function int f(int x); while (x) f++; endfunction localparam P = f(1); wire w = P;",
            "steps",
        ),
        ("for (genvar g = 0; g >= 0; g++) begin wire w = n; end", "3000000"),
    ]);
}
