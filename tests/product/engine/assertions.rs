//! A kernel's own assertions fail the test exactly when they are violated.

use super::{SIM, kernel_with};

/// Each holds when `?` is replaced by the first value, and fails with the second.
const CHECKS: [(&str, &str, &str); 13] = [
    ("always @(posedge clock) if (resetn) assert (n != ?);", "10", "4"),
    ("always_comb assert (n != ?) else $error(\"no\");", "10", "4"),
    ("always_comb assert final (n != ?);", "10", "4"),
    ("always @(posedge clock) if (n == ?) $fatal(1, \"no\");", "10", "4"),
    ("reg r; always_comb unique case (1'b1) n < ?: r = 0; n > 4: r = 1; endcase", "5", "6"),
    (
        "reg r; always @(posedge clock) priority if (n < ?) r <= 0; else if (n > 4) r <= 1;",
        "5",
        "4",
    ),
    ("assert property (@(posedge clock) disable iff (!resetn) start |=> n == ?);", "1", "2"),
    ("assert property (@(posedge clock) start |-> ##? done);", "9", "8"),
    ("assert property (@(posedge clock) start |-> ##[2:?] done);", "9", "8"),
    ("assert property (@(posedge clock) start |=> !done [*?] ##1 done);", "8", "7"),
    ("assert property (@(posedge clock) done |-> $past(n, 3) == ?);", "6", "7"),
    ("assert property (@(posedge clock) $rose(n[2]) |-> n == ?);", "4", "5"),
    // A property with no `disable iff` holds in reset too.
    ("assert property (@(posedge clock) !resetn |-> ?);", "1", "0"),
];

#[test]
fn checks_that_hold_pass() {
    let in_block = |(check, holds, _): (&str, &str, &str)| {
        format!("if (1) begin {} end\n", check.replace('?', holds))
    };
    kernel_with(&CHECKS.map(in_block).concat()).run(SIM).exits(0);
}

#[test]
fn each_broken_check_fails_by_line() {
    for (check, _, broken) in CHECKS {
        let run = kernel_with(&check.replace('?', broken)).run(SIM);
        assert_eq!(run.status, Some(1), "{check}");
        run.says("k.sv:3:").says("stopped the simulation");
    }
}

#[test]
fn a_glitch_breaks_no_check() {
    let body = "wire [3:0] copy = ~(~n); reg [3:0] late; always_comb late = copy;
                always_comb if (resetn) assert (late == n);";
    kernel_with(body).run(SIM).exits(0);
}

#[test]
fn a_property_that_cannot_be_checked_is_refused() {
    for property in ["start ##[1:$] done |-> n == 9", "start |-> s_eventually n == 12"] {
        let body = format!("assert property (@(posedge clock) {property});");
        kernel_with(&body).run(SIM).exits(1).says("k.sv:3:").says("does not support");
    }
}
