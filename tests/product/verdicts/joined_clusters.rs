//! The latency of a cluster that `connect` joins, or that has results.

use super::{Row, check_rows, row};
use crate::project::Project;

const KERNELS: &str = "
// It multiplies by a gain, which is 0 until it is loaded. Each stage holds its value between items.
module scale #(parameter STAGES = 1) (input i_clk, i_reset, i_ce, i_aux, i_load, input [7:0] i_gain, i_x,
                                      output [7:0] o_y, output o_aux, inout pad);
  reg [7:0] gain = 0;
  reg [8*STAGES-1:0] line;
  assign {o_y, o_aux} = {line[8*STAGES-1 -: 8], i_aux};
  always @(posedge i_clk) if (i_load) gain <= i_gain;
  always @(posedge i_clk) if (i_reset) line <= 0; else if (i_ce) line <= {line, i_x * gain};
endmodule
module invert(input [7:0] a, output [7:0] y);
  assign y = ~a;
endmodule
// The largest item, two cycles after it enters. With HOLDS at 0 it also looks between items.
module peak #(parameter HOLDS = 1) (input clock, resetn, item_valid, input [7:0] i_data, output reg [7:0] most);
  reg [7:0] a, b;
  always @(posedge clock) {a, b, most} <= !resetn ? 0 : {item_valid || !HOLDS ? i_data : 8'd0, a, b > most ? b : most};
endmodule";

const SCALE: &str = "i_clk: clock, i_aux: 0, o_aux: open, pad: export, i_x: i_data, o_y: o_data";
const FIXED: &str = "i_reset: ~resetn, i_ce: enable, i_load: 1, i_gain: 3";
const BARE: &str = "i_reset: 0, i_ce: 1, i_load: 1, i_gain: 3";
const LOADED: &str = "i_reset: ~resetn, i_ce: enable, i_load: export, i_gain: export";

fn check_scales(project: Project, options: &str) {
    let (mut kernels, mut pipes, mut rows) = (String::new(), String::new(), Vec::<Row>::new());
    let cases = [
        (3, "latency: 3, stall_enable: true", FIXED, ""),
        (5, "latency: 5", BARE, ""),
        (2, "latency: 2", LOADED, ""),
        (3, "latency: 4, stall_enable: true", FIXED, "has `latency: 3`"),
        (5, "latency: 7", BARE, "has `latency: 5`"),
        (2, "latency: 3", LOADED, "has `latency: 2`"),
    ];
    for (index, (stages, cluster, joins, words)) in cases.into_iter().enumerate() {
        let k = format!("k{index}");
        kernels += &format!(
            "  - {{name: {k}, module: scale, sources: k.v, control: autorun, parameters: {{STAGES: {stages}}}, \
             cluster: {{{cluster}}}, connect: {{{SCALE}, {joins}}}}}\n"
        );
        // A register holds its beat, so a result that is taken late is still right.
        pipes += &format!(
            "  - {{name: {k}_x, type: u8, from: csr, to: {{kernel: {k}, port: i}}}}\n  \
               - {{name: {k}_y, type: u8, from: {{kernel: {k}, port: o}}, to: csr}}\n"
        );
        let drive =
            |port: &str, value: u8| format!("drive: {{port: {k}_i_{port}, value: {value}}}, ");
        let load =
            [drive("gain", 3), drive("load", 1), drive("load", 0), drive("gain", 0)].concat();
        let load = if joins == LOADED { &load } else { "" };
        let steps =
            format!("{load}send: {{pipe: {k}_x, data: 5}}, expect: {{pipe: {k}_y, data: 15}}");
        let failure = ["hides a bug in a cluster", words];
        rows.push(row(&steps, if words.is_empty() { &[] } else { &failure }));
    }
    kernels += "  - {name: c, module: invert, sources: k.v, control: autorun, cluster: {latency: 0}, connect: {a: a_data, y: y_data}}\n";
    pipes += "  - {name: a, type: u8, from: avalon_st, to: c}\n  - {name: y, type: u8, from: c, to: axi_stream}";
    rows.push(row(
        "send: {pipe: a, data: [0, 1, 2, 250]}, expect: {pipe: y, data: [255, 254, 253, 5]}",
        &[],
    ));
    let design = format!("name: t\nkernels:\n{kernels}pipes:\n{pipes}");
    check_rows(project.write("k.v", KERNELS), &design, options, &rows);
}

#[test]
fn a_module_is_measured_with_its_parameters_and_exports() {
    check_scales(Project::new(), "");
}

#[test]
#[ignore = "needs Verilator"]
fn verilator_gives_the_same_verdicts() {
    check_scales(Project::new().with_tools(), "--engine verilator");
}

#[test]
fn a_result_must_include_the_last_item() {
    let (mut kernels, mut pipes, mut rows) = (String::new(), String::new(), Vec::<Row>::new());
    let cases = [
        (1, "latency: 3, iterations: 4", ""),
        (1, "latency: 2, iterations: 4", ""),
        (1, "latency: 9, iterations: 4", ""),
        (1, "latency: 1, iterations: 4", "`result_r` of module `peak` has `latency: 3`"),
        (0, "latency: 3, iterations: 4", "depends on the inputs outside a run's items"),
    ];
    for (index, (holds, cluster, words)) in cases.into_iter().enumerate() {
        let k = format!("k{index}");
        kernels += &format!(
            "  - {{name: {k}, module: peak, sources: k.v, parameters: {{HOLDS: {holds}}}, cluster: {{{cluster}}}, \
             results: [{{name: r, type: u8}}], connect: {{most: result_r}}}}\n"
        );
        pipes +=
            &format!("  - {{name: {k}_x, type: u8, from: csr, to: {{kernel: {k}, port: i}}}}\n");
        // The largest comes early, so the test itself cannot tell.
        let steps = format!(
            "launch: {k}, send: {{pipe: {k}_x, data: [1, 9, 2, 3]}}, wait: {{kernel: {k}, results: {{r: 9}}}}"
        );
        let failure = ["hides a bug in a cluster", words];
        rows.push(row(&steps, if words.is_empty() { &[] } else { &failure }));
    }
    let design = format!("name: t\nkernels:\n{kernels}pipes:\n{pipes}");
    check_rows(Project::new().write("k.v", KERNELS), &design, "", &rows);
}
