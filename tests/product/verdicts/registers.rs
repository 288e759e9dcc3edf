//! Steps that read a register which holds only its latest value.

use super::{check_rows, row};
use crate::project::Project;

#[test]
fn a_value_that_a_run_only_passes_through_fails() {
    let project = Project::case("gauge-expect");
    project
        .run("sim t.yaml --cycles 1")
        .exits(1)
        .says("step 2: pipe `total`: expected 5 (0x5), but it held 15 (0xf) when the run ended")
        .says("step 2: pipe `total`: expected 0 (0x0), but it held 10 (0xa) when the run ended");
    project.edit("k.v", " + 8'd10", "").run("sim t.yaml --cycles 1").exits(0).says("2 passed");
}

const KERNELS: &str = "
// It counts from `from` to n, a step in 16 cycles, and shows each count unless it is mute.
module count(input clock, resetn, start, output done, input [7:0] arg_from, arg_n, input arg_mute,
             output [7:0] total_data, output total_valid, input total_ready,
             input [7:0] global_g, output global_g_write, output [7:0] global_g_writedata);
  reg run; reg [11:0] t;
  assign {total_data, total_valid, done} = {t[11:4], run && !arg_mute, run && t == {arg_n, 4'hf}};
  assign {global_g_write, global_g_writedata} = {total_valid, total_data};
  always @(posedge clock) begin
    run <= resetn && (start || run && !done);
    t <= start || !resetn ? {arg_from, 4'd0} : t + 1;
  end
endmodule
// `level` creeps up to the sum of its beats, and `time` never stops if it is enabled.
module follow(input clock, resetn, input arg_ticks, input [7:0] x_data, input x_valid, output x_ready,
              output [7:0] level_data, output level_valid, input level_ready,
              output [7:0] time_data, output time_valid, input time_ready);
  reg [7:0] sum; reg [11:0] level, ticks;
  assign {x_ready, level_data, level_valid, time_data, time_valid} = {1'b1, level[11:4], 1'b1, ticks[11:4], 1'b1};
  always @(posedge clock)
    if (!resetn) {sum, level, ticks} <= 0;
    else begin
      if (x_valid) sum <= sum + x_data;
      if (level_data != sum) level <= level + 1;
      ticks <= ticks + arg_ticks;
    end
endmodule";

const DESIGN: &str = "
name: t
kernels:
  - {name: count, sources: k.v, args: [{name: from, type: u8}, {name: n, type: u8}, {name: mute, type: bool}]}
  - {name: follow, sources: k.v, control: autorun, args: [{name: ticks, type: bool}]}
globals: [{name: g, type: u8, writer: count}]
pipes:
  - {name: total, type: u8, from: count, to: &plain {protocol: csr, uses_ready: false}}
  - {name: x, type: u8, from: avalon_st, to: follow}
  - {name: level, type: u8, from: follow, to: *plain}
  - {name: time, type: u8, from: follow, to: *plain}";

#[test]
fn the_last_value_belongs_to_the_run_that_it_was_expected_of() {
    let to = |n: u32| format!("launch: {{kernel: count, args: {{n: {n}}}}}");
    let total = |data: &str| format!("expect: {{pipe: total, data: [{data}]}}");
    let (five, nine) = (to(5), to(9));
    let mute = "launch: {kernel: count, args: {mute: true}}";
    let level = "send: {pipe: x, data: [2, 4]}, expect: {pipe: level, data";
    let rows = [
        row(&format!("{five}, {}", total("0, 2, 5")), &[]),
        row(&format!("{five}, {}, {}, wait: count", total("2"), total("5")), &[]),
        row(&format!("{five}, wait: count, {}, {nine}, wait: count", total("5")), &[]),
        row(&format!("{five}, {nine}, {}", total("5")), &[]),
        row(&format!("{five}, {nine}, {}", total("5, 9")), &[]),
        row(&format!("{five}, {}", total("2")), &["it held 5"]),
        row(&format!("{nine}, {}, wait: count, {five}, wait: count", total("5")), &["it held 9"]),
        // The second run finds the first one's 5 in the register.
        row(
            &format!(
                "{five}, wait: count, launch: {{kernel: count, args: {{from: 5, n: 9}}}}, {}",
                total("5")
            ),
            &["it held 9"],
        ),
        row(&format!("{mute}, wait: count, {}", total("0")), &["nothing has written it"]),
        row(&format!("{}, wait: count, {}", to(0), total("0")), &[]),
        // An autorun kernel has no run to end.
        row(&format!("{level}: 6}}"), &[]),
        row(&format!("{level}: 3}}"), &["changed to 6", "allow: [extra_beats]"]),
        row(&format!("{level}: 6}}, send: {{pipe: x, data: 1}}"), &[]),
        row("launch: {kernel: follow, args: {ticks: true}}, expect: {pipe: time, data: 3}", &[]),
        // A global is read once, so a step cannot wait for a value to pass.
        row(&format!("{nine}, get: {{global: g, expect: 5}}"), &["expected 5 (0x5), got 0"]),
        row(&format!("{nine}, wait: count, get: {{global: g, expect: 9}}"), &[]),
    ];
    check_rows(Project::new().write("k.v", KERNELS), DESIGN, "", &rows);
}
