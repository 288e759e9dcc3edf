//! `drive` and `sample`.

use cragen::Design;
use cragen::sim::rust_hdl_core::prelude::*;
use cragen::sim::{Bench, Engine};

use super::{allowing, check_rows, row};
use crate::project::Project;

const KERNEL: &str = "
module panel(input clk, input [7:0] a, b, input tick, load, output [7:0] sum, output reg [7:0] ticks = 0, kept,
             output [99:0] wide, inout pad);
  assign {sum, wide, pad} = {a + b, a, 92'd1, load ? tick : 1'bz};
  always @(posedge clk) ticks <= ticks + tick;
  reg [7:0] latest;
  always @(posedge clk) if (load) latest <= a;
  always @* kept = latest;
endmodule";

const DESIGN: &str = "
name: t
kernels:
  - name: k
    module: panel
    sources: k.v
    control: autorun
    connect: {clk: clock, a: export, b: export, tick: export, load: export, sum: export, ticks: export,
              kept: export, wide: export, pad: export}
pipes: [{name: p, type: u8, from: avalon_st, to: avalon_st}]";

fn check(project: Project, options: &str, unknown: &str) {
    let drive = |port: &str, value: i32| format!("drive: {{port: k_{port}, value: {value}}}");
    let sample = |port: &str, value: i32| format!("sample: {{port: k_{port}, expect: {value}}}");
    let steps = |steps: &[&str]| steps.join(", ");
    let (up, down) = (&drive("tick", 1), &drive("tick", 0));
    let rows = [
        row(
            &steps(&[&drive("a", 7), &drive("b", -9), &sample("sum", -2), &sample("sum", 254)]),
            &[],
        ),
        // The test before left its inputs high.
        row(&sample("sum", 0), &[]),
        row(
            &steps(&[&drive("a", 7), &sample("sum", 8)]),
            &["port `k_sum`: expected 8 (0x8), got 7"],
        ),
        row(
            &steps(&[up, &sample("ticks", 0), "idle: 5", down, "idle: 5", &sample("ticks", 5)]),
            &[],
        ),
        // Each value meets a clock edge.
        row(&steps(&[up, down, up, down, "idle: 5", &sample("ticks", 2)]), &[]),
        row(
            &steps(&[&drive("a", 3), &drive("load", 1), &drive("load", 0), &sample("kept", 3)]),
            &[],
        ),
        row(&steps(&["idle: 3", &sample("kept", 0)]), &[unknown]),
        row(
            &steps(&[
                &drive("a", 1),
                "sample: {port: k_wide, expect: 0x1000_00000000_00000000_0001}",
            ]),
            &[],
        ),
        row("sample: {port: p_out_valid, expect: 0}, sample: {port: resetn, expect: 1}", &[]),
    ];
    check_rows(project.write("k.v", KERNEL), DESIGN, options, &rows);
}

#[test]
fn a_sample_sees_what_was_driven() {
    check(Project::new(), "", "`k_kept` is unknown");
}

#[test]
#[ignore = "needs Verilator"]
fn verilator_finds_an_unknown_sample_as_a_missing_reset() {
    check(Project::new().with_tools(), "--engine verilator", "`latest` has no reset");
}

#[derive(LogicBlock, Default)]
struct Blank {
    clock: Signal<In, Clock>,
    resetn: Signal<In, Bit>,
}

impl Logic for Blank {
    fn update(&mut self) {}
}

cragen::rust_kernel!(Blank { clock, resetn });

#[test]
fn a_bench_drives_and_samples() {
    let project = Project::new();
    project.write("k.v", KERNEL);
    let design = Design::parse(DESIGN, project.path("t.yaml")).unwrap();
    let mut bench = Bench::new(&design, Engine::Embedded).unwrap();
    bench.drive("k_a", 200).unwrap();
    bench.drive("k_b", -1).unwrap();
    assert_eq!((bench.sample("k_sum").unwrap(), bench.cycle()), (199.into(), 2));
    bench.reset().unwrap();
    assert_eq!(bench.sample("k_sum").unwrap(), 0.into());

    let blank = [("k", Box::new(Blank::default()) as _)];
    let mut replaced = Bench::with_rust_kernels(&design, Engine::Embedded, blank).unwrap();
    for (error, words) in [
        (bench.drive("k_a", 256), "does not fit"),
        (bench.drive("k_sum", 1), "is driven by the design"),
        (bench.drive("p_in_valid", 1), "or by the bench"),
        (bench.drive("k_pad", 1), "not simulated"),
        (bench.drive("k_tik", 1), "did you mean `k_tick`?"),
        (replaced.drive("k_a", 1), "has replaced"),
    ] {
        let error = error.unwrap_err().to_string();
        assert!(error.contains(words), "{error}");
    }
}

fn unknown_outputs_fail(options: &str) {
    let kernel = "module k(input clock, output [3:0] some, none, known, o_data, output o_valid, input o_ready);
        assign {some, known} = {2'bxx, 2'b01, 4'd9};
        assign {o_valid, o_data[1:0]} = 3'b101;
      endmodule";
    let design = |stream: &str, pipes: &str| {
        let connect = format!("{{some: export, none: export, known: export, {stream}}}");
        format!(
            "name: t\nkernels: [{{name: k, sources: k.v, control: autorun, connect: {connect}}}]\n{pipes}"
        )
    };
    let project = Project::new().with_tools();
    project.write("k.v", kernel);
    let sample = |keys: &str| format!("idle: 50, sample: {{{keys}}}");
    let rows = [
        row(&sample("port: k_some, expect: 1"), &["k_some"]),
        row(&sample("port: k_none, expect: 0"), &["k_none"]),
        row(&sample("port: k_known, expect: 9"), &[]),
    ];
    check_rows(&project, &design("o_data: open, o_valid: open, o_ready: 0", ""), options, &rows);
    let beat = allowing("extra_beats", row("expect: {pipe: o, data: [1]}", &["o_data"]));
    let pipes = "pipes: [{name: o, type: u4, from: k, to: avalon_st}]";
    check_rows(&project, &design("", pipes), options, &[beat]);
}

#[test]
fn an_unknown_output_fails_only_a_test_that_needs_it() {
    unknown_outputs_fail("--engine embedded");
}

#[test]
#[ignore = "needs verilator"]
fn an_unknown_output_fails_only_a_test_that_needs_it_on_verilator() {
    unknown_outputs_fail("--engine verilator");
}
