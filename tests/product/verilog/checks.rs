//! Both engines treat a kernel's own assertions alike: in `initial` and `final` blocks, and during
//! reset.

use super::sim;
use crate::project::Project;

/// Each check fails only if `table.hex` gives its number, so one build serves them all.
const KERNEL: &str = r#"module k (input clock, resetn, start, output done);
  reg [3:0] loaded [0:0], broken;
  initial begin $readmemh("table.hex", loaded); broken = loaded[0]; assert (broken != 1); end
  assert property (@(posedge clock) !resetn |-> broken != 2);
  always_comb assert (resetn || broken != 3);
  final assert (broken != 4);
  final if (broken == 5) $error("too few"); else $display("runs: %0d", runs);
  always_comb assert (broken != 6);

  // None of these holds in the state at power-on, or the last in reset.
  reg [1:0] hot, runs;
  always @(posedge clock) {hot, runs} <= resetn ? {hot[0], hot[1], runs + start} : 4'b0100;
  assert property (@(posedge clock) $onehot(hot));
  always_comb assert ($onehot(hot));
  reg [1:0] later;
  always @(posedge clock) later <= hot;
  always_comb assert ($onehot(later));
  reg odd;
  always @(posedge clock) unique case (1'b1) resetn && hot[0]: odd <= 0; resetn && hot[1]: odd <= 1; endcase
  assign done = start;
endmodule"#;

const SPEC: &str = "{name: t, kernels: [{name: k, sources: k.sv}],
                     tests: [{name: one, steps: [launch: k, wait: k]}, {name: none, steps: [idle: 1]}]}";

fn checks_count(project: &Project, engine: &str) {
    project.write("k.sv", KERNEL).write("t.yaml", SPEC);
    let run =
        |broken: u32| project.write("table.hex", format!("{broken}\n")).run(&sim(engine, "t.yaml"));
    run(0).exits(0).says("runs: 1").says("runs: 0").never_says("Error");
    for broken in 1..=6 {
        run(broken).exits(1).says(&format!("k.sv:{}", broken + 2)).says("stopped the simulation");
    }
    run(4).says("test `one` failed at its end").says("0 passed, 2 failed");
}

#[test]
fn checks_count_on_the_embedded_engine() {
    checks_count(&Project::new(), "embedded");
}

#[test]
#[ignore = "needs verilator, make and g++"]
fn checks_count_on_verilator() {
    checks_count(&Project::new().with_tools(), "verilator");
}
