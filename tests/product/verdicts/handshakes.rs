//! Kernels with the `busy` and `ap_ctrl_hs` handshakes.

use super::{check_rows, row};
use crate::project::Project;

const KERNELS: &str = "
// It adds 1 in n cycles. `ready` falls LATE cycles late, and is IDLE between runs.
module slow #(parameter LATE = 0, NOISY = 0) (input clk, rst, go, input [7:0] n, output ready, output reg [7:0] sum);
  reg [7:0] left, time_q; reg [3:0] starts; reg ran;
  wire begins = {starts, go} >> LATE & 1;
  assign ready = NOISY && !ran ? (NOISY == 1 ? time_q[1] : 1'bx) : left == 0;
  always @(posedge clk) begin
    {starts, time_q, ran} <= rst ? 0 : {starts[2:0], go, time_q + 8'd1, go || left != 0};
    if (rst) left <= 0;
    else if (begins) {left, sum} <= {n, 8'd0};
    else if (left != 0 && n != 255) {left, sum} <= {left - 8'd1, sum + 8'd1};
  end
endmodule

// It gives a + 1 with ap_done. READY and DONE count cycles from ap_start.
module hls #(parameter READY = 3, DONE = 3, IDLE_DONE = 0, AGAIN = 99) (
    input ap_clk, ap_rst_n, ap_start, ap_continue, output ap_ready, ap_done, ap_idle, input [7:0] a, output [7:0] ap_return);
  reg [7:0] t;
  wire runs = ap_start || t != 0, ends = t >= READY && t >= DONE;
  assign ap_idle = !runs;
  assign ap_ready = runs && t == READY;
  assign ap_done = runs && (t == DONE || t == AGAIN) || IDLE_DONE == 1 && !runs || IDLE_DONE == 2 && t == 0;
  assign ap_return = t == DONE ? a + 8'd1 : 8'hee;
  always @(posedge ap_clk) t <= !ap_rst_n || !runs || ends && ap_continue ? 8'd0 : t + (t != 50);
endmodule";

/// Each case is a module, its parameters, its control, its argument, its result, and a failure.
const CASES: [(&str, &str, &str, u8, u8, &str); 18] = [
    ("slow", "", "csr", 20, 20, ""),
    ("slow", "", "streaming", 0, 0, ""),
    ("slow", "NOISY: 1", "streaming", 3, 3, ""),
    ("slow", "NOISY: 1", "csr", 0, 0, ""),
    ("slow", "NOISY: 2", "csr", 3, 3, ""),
    ("slow", "LATE: 1", "csr", 9, 9, "`busy` of kernel `k5` (port `ready`) rises 2 cycles after"),
    ("slow", "LATE: 3", "streaming", 9, 9, "rises 4 cycles after `start`"),
    (
        "slow",
        "",
        "csr",
        255,
        0,
        "kernel `k7` is running, and has not lowered `busy` (port `ready`)",
    ),
    ("hls", "", "csr", 4, 5, ""),
    ("hls", "READY: 0, DONE: 0", "streaming", 4, 5, ""),
    ("hls", "READY: 0, DONE: 9, IDLE_DONE: 1", "csr", 4, 5, ""),
    ("hls", "READY: 9, DONE: 2", "streaming", 4, 5, ""),
    ("hls", "READY: 4, DONE: 4, IDLE_DONE: 2", "csr", 4, 5, ""),
    ("hls", "READY: 0, DONE: 4, IDLE_DONE: 2", "csr", 4, 0xee, "still high from before `ap_start`"),
    ("hls", "READY: 9, DONE: 2, AGAIN: 5", "csr", 4, 5, "rises twice in one run"),
    ("hls", "READY: 60", "csr", 4, 5, "is running, and has not raised `ap_ready`"),
    ("hls", "DONE: 60", "csr", 4, 5, "is running, and has not raised `ap_done`"),
    ("hls", "READY: 60, DONE: 60", "streaming", 4, 5, "raised neither `ap_ready` nor `ap_done`"),
];

fn check_cases(project: Project, options: &str) {
    let (mut design, mut rows) = ("name: t\nkernels:\n".to_owned(), Vec::new());
    for (index, (module, parameters, control, given, result, words)) in
        CASES.into_iter().enumerate()
    {
        let joins = match module {
            "slow" => {
                "busy, connect: {clk: clock, rst: ~resetn, go: start, n: arg_a, ready: ~busy, sum: result_r}"
            }
            _ => {
                "ap_ctrl_hs, connect: {ap_clk: clock, ap_rst_n: resetn, a: arg_a, ap_return: result_r}"
            }
        };
        design += &format!(
            "  - {{name: k{index}, module: {module}, sources: k.v, parameters: {{{parameters}}}, control: {control}, \
             args: [{{name: a, type: u8}}], results: [{{name: r, type: u8}}], handshake: {joins}}}\n"
        );
        let launch = format!("idle: 9, launch: {{kernel: k{index}, args: {{a: {given}}}}}");
        rows.push(match words {
            "" => row(
                &format!(
                    "{launch}, {launch}, wait: {{kernel: k{index}, results: {{r: {result}}}}}"
                ),
                &[],
            ),
            // The test does not look at the result, so only a checker can fail it.
            _ => row(&format!("{launch}, wait: k{index}"), &[words]),
        });
    }
    check_rows(project.write("k.v", KERNELS), &design, options, &rows);
}

#[test]
fn a_run_must_really_have_ended() {
    check_cases(Project::new(), "");
}

#[test]
fn a_second_run_does_not_hide_a_late_busy() {
    let spec = "name: t
kernels:
  - {name: slow, sources: k.v, parameters: {LATE: 1}, handshake: busy, args: [{name: n, type: u8, init: 9}],
     connect: {clk: clock, rst: ~resetn, go: start, n: arg_n, ready: ~busy, sum: open}}
tests: [{name: t, steps: [launch: slow, launch: slow, wait: slow]}]";
    let (project, sim) = (Project::new(), "sim t.yaml --cycles 1");
    project.write("k.v", KERNELS).write("t.yaml", spec);
    project.run(sim).exits(1).says("rises only after a second `start`");
    project.edit("t.yaml", "LATE: 1", "LATE: 0").run(sim).exits(0).never_says("note");
    // Runs with nothing to do are no error.
    project.edit("t.yaml", "init: 9", "init: 0").run(sim).exits(0).says("did not rise for 2 runs");
}

#[test]
#[ignore = "needs Verilator"]
fn verilator_gives_the_same_verdicts() {
    check_cases(Project::new().with_tools(), "--engine verilator");
}
