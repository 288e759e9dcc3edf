//! How each engine handles a user's kernel that is wrong, hung or unusual.

use crate::project::{Project, Run};

const DONE: &str = "assign done = clipped_valid && clipped_ready && clipped_endofpacket;";
const BODY: &str = "reg running_q;";

/// SystemVerilog in a `.v` file, with a case that is unique only after reset.
const STATES: &str = "
module states(input logic clock, resetn, output logic odd);
  logic [1:0] state;
  always_ff @(posedge clock) state <= resetn ? {state[0], state[1]} : 2'b01;
  always_comb unique case (1'b1) state[0]: odd = 0; state[1]: odd = 1; endcase
endmodule";

/// Simulates the threshold example with its kernel edited.
fn edited(engine: &str, edits: &[(&str, &str)]) -> Run {
    let project = Project::example("threshold");
    let project = if engine == "verilator" { project.with_tools() } else { project };
    project.write("states.v", STATES).edit(
        "threshold.yaml",
        "[threshold.v]",
        "[threshold.v, states.v]",
    );
    project.write("widths.vh", "`define BITS 8\n").edit(
        "threshold.yaml",
        "    steps:",
        "    timeout: 500\n    steps:",
    );
    for (old, new) in edits {
        project.edit("threshold.v", old, new);
    }
    project.run(&format!("sim threshold.yaml --cycles 1 --engine {engine}"))
}

fn bugs_are_explained(engine: &str) {
    edited(engine, &[("pixels_data > arg_limit ? arg_limit", "pixels_data > arg_limit ? 8'd199")])
        .exits(1)
        .says("test `clips at the limit` failed at step 3: beat 2 of 3 on pipe `clipped`: expected 200 (0xc8), got 199 (0xc7)")
        .says("threshold.yaml:25:9")
        .says("0 passed, 2 failed");
    edited(engine, &[(DONE, "assign done = 1'b0;")])
        .exits(1)
        .says("step 4: waiting for kernel `threshold`: no progress for 500 cycles")
        .says("is running, has not raised `done`, and waits for a beat from pipe `pixels`");
    edited(
        engine,
        &[(
            BODY,
            "reg running_q; always @(posedge clock) if (done && arg_limit == 200) $error(\"boom\");",
        )],
    )
    .exits(1)
    .says("boom")
    .says("threshold.v:27")
    .says("1 passed, 1 failed");
    edited(engine, &[(BODY, "reg running_q")]).exits(1).says("threshold.v:29:3");
}

fn ordinary_verilog_runs(engine: &str) {
    let edits = [
        ("`default_nettype none", "`timescale 1ns/1ps\n`include \"widths.vh\""),
        ("[7:0] arg_limit", "[`BITS-1:0] arg_limit"),
        ("running_q <= 1'b1", "running_q <= #1 1'b1"),
        (
            DONE,
            &format!(
                "{DONE} always @(posedge clock) if (done) $display(\"limit %0d\", arg_limit);"
            ),
        ),
        (BODY, "reg running_q; states states(clock, resetn, );"),
        ("running_q", "bit"),
    ];
    edited(engine, &edits).exits(0).says("limit 200");
}

#[test]
fn bugs_are_explained_on_the_embedded_engine() {
    bugs_are_explained("embedded");
}

#[test]
#[ignore = "needs verilator, make and g++"]
fn bugs_are_explained_on_verilator() {
    bugs_are_explained("verilator");
}

#[test]
fn ordinary_verilog_runs_on_the_embedded_engine() {
    ordinary_verilog_runs("embedded");
}

#[test]
#[ignore = "needs verilator, make and g++"]
fn ordinary_verilog_runs_on_verilator() {
    ordinary_verilog_runs("verilator");
}

#[test]
fn a_kernel_that_breaks_its_contract_fails() {
    let cases = [
        (
            DONE,
            "assign done = !running_q;",
            "`done` of kernel `threshold` is high, but no run is under way",
        ),
        (DONE, "", "`done` of kernel `threshold` is unknown"),
        ("? arg_limit", "? 8'bx", "`clipped_data` of kernel `threshold` is unknown"),
        (
            "= pixels_startofpacket",
            "= 1'b1",
            "`clipped_startofpacket` of kernel `threshold` is high on beat 2",
        ),
        (
            "= pixels_endofpacket",
            "= 1'b0",
            "beat 4 of 4 on pipe `clipped`: expected `endofpacket` 1, got 0",
        ),
        (
            "else if (start) ",
            "else if (1'b0) ",
            "pipe `pixels` has passed 0 beats, and waits for kernel `threshold` to take 3 more",
        ),
    ];
    for (old, new, words) in cases {
        edited("embedded", &[(old, new)]).exits(1).says(words);
    }
}

#[test]
fn a_kernel_that_never_stops_sending_is_hung_too() {
    let endless = [
        ("= running_q && pixels_valid", "= running_q"),
        ("= pixels_data > arg_limit ? arg_limit : pixels_data", "= 8'd0"),
        ("= pixels_startofpacket", "= 1'b1"),
        ("= pixels_endofpacket", "= 1'b1"),
        (DONE, "assign done = 1'b0;"),
    ];
    let project = Project::example("threshold");
    for (old, new) in endless {
        project.edit("threshold.v", old, new);
    }
    project.edit("threshold.yaml", "- expect: {pipe: clipped, data: [10, 200, 200]}", "- idle: 1");
    project
        .run("sim threshold.yaml --cycles 1")
        .exits(1)
        .says("no progress for 100000 cycles")
        .says("keeps sending");
}

#[test]
fn each_port_that_does_not_fit_is_named() {
    let project = Project::example("threshold");
    project
        .edit("threshold.v", "[7:0] arg_limit", "[8:0] arg_limit")
        .edit("threshold.v", "output wire       done", "input  wire       done")
        .edit("threshold.v", "pixels_ready", "pixel_ready");
    let checked = project.run("check threshold.yaml").exits(1);
    insta::assert_snapshot!(checked.text);
    for command in ["sim", "generate"] {
        assert_eq!(project.run(&format!("{command} threshold.yaml")).exits(1).text, checked.text);
    }
    assert!(!project.path("generated").exists());

    project.edit("threshold.v", "module threshold", "module treshold");
    project
        .run("check threshold.yaml")
        .exits(1)
        .says("no module `threshold`")
        .says("did you mean `treshold`?");
}

#[test]
fn ports_are_read_through_parameters_old_style_declarations_and_vendor_cells() {
    let kernel = "module k(clock, resetn, start, done, arg_a);
                    parameter BYTES = 2; localparam BITS = 8 * BYTES;
                    input clock, resetn, start; output done; input [BITS-1:0] arg_a; reg done;
                    altsyncram ram(.clock0(clock));
                  endmodule";
    let project = Project::new();
    project.write("k.v", kernel).write(
        "t.yaml",
        "{name: t, kernels: [{name: k, sources: k.v, args: [{name: a, type: u16}]}]}",
    );
    project.run("check t.yaml").exits(0).never_says("warning");
    project
        .edit("k.v", "BYTES = 2", "BYTES = 3")
        .run("check t.yaml")
        .exits(1)
        .says("has 24 bits, but the spec makes it 16");
}

#[test]
fn ports_are_read_through_types_and_constant_functions_whatever_the_body_holds() {
    let package = "package p;
                     typedef struct packed { int bits; bit [3:0] depth; } settings;
                     typedef struct packed { logic [3:0] tag; logic [1:0][5:0] pair; } item;
                     function automatic int twice(int x); repeat (x) twice += 2; endfunction
                   endpackage";
    let control = "input clock, resetn, start, output done";
    let headers = [
        format!("#(p::settings S = '{{bits: 16, default: 0}}) ({control}, input [S.bits-1:0] arg_a);"),
        format!("import p::*; ({control}, input [twice(8)-1:0] arg_a);"),
        format!("#(type T = p::item) ({control}, input T arg_a);"),
        format!("#(real R = 4.0) ({control}, input [$rtoi(R ** 2)-1:0] arg_a);"),
        "(clock, resetn, start, done, arg_a); input clock, resetn, start; output done; input p::item arg_a;"
            .into(),
    ];
    let body =
        "class c; int queue [$]; endclass import \"DPI-C\" function int f(); initial fork join";
    for header in headers {
        let project = Project::new();
        let spec = "{name: t, kernels: [{name: k, sources: k.sv, args: [{name: a, type: u16}]}]}";
        project.write("k.sv", format!("{package} module k {header} {body} endmodule"));
        project.write("t.yaml", spec).run("check t.yaml").exits(0).never_says("warning");
        project.edit("t.yaml", "u16", "u8").run("check t.yaml").exits(1).says("has 16 bits");
    }
}

#[test]
#[ignore = "needs verilator, make and g++"]
fn verilator_checks_the_ports_of_a_kernel_that_only_it_can_read() {
    let with_width = |bits| {
        let port = format!("[(`ifdef VERILATOR {bits} `endif)-1:0] arg_limit");
        edited("verilator", &[("[7:0] arg_limit", &port)])
    };
    with_width(7).exits(1).says("`arg_limit` of module `threshold` has 7 bits");
    with_width(8).exits(0);
}

#[test]
fn a_module_that_cragen_also_writes_is_refused() {
    let project = Project::example("adder");
    let kernel = project.read("adder.v");
    project.write("adder.v", format!("{kernel}module adder_ip_shell_control; endmodule"));
    project
        .run("sim adder.yaml")
        .exits(1)
        .says("`adder_ip_shell_control` clashes")
        .says("adder.v:");

    project.write("adder.v", format!("{kernel}module second; endmodule"));
    project.edit("adder.yaml", "\npipes:", "  - name: second\npipes:");
    project.run("check adder.yaml").exits(1).says("kernel `second` has no `sources`");
}

#[test]
fn the_embedded_engine_refuses_what_it_cannot_do_by_line() {
    let chain = |terms: usize| format!("wire parity = start{};", " ^ resetn".repeat(terms));
    let cases = [
        (chain(20_000), "more than 2000 operators deep"),
        (
            format!("wire deep = {0}1{1};", "(".repeat(20_000), ")".repeat(20_000)),
            "more than 2000 operators deep",
        ),
        ("int queue [$]; initial queue = {};".into(), "an array whose size is not fixed"),
        ("integer file; initial file = $fopen(\"log\");".into(), "does not support `$fopen`"),
    ];
    for (line, words) in cases {
        let help =
            if words.ends_with("deep") { "`check_ports: false`" } else { "`--engine verilator`" };
        edited("embedded", &[(BODY, &format!("{BODY} {line}"))])
            .exits(1)
            .says(words)
            .says("threshold.v:27:")
            .says(help);
    }
    edited("embedded", &[(BODY, &format!("{BODY} {}", chain(300)))]).exits(0);
}

#[test]
fn a_signed_array_keeps_its_sign_on_the_embedded_engine() {
    let arrays = "reg running_q; reg signed [3:0] taps [0:1]; wire signed [3:0] wired [0:1];
        initial taps[0] = -3; assign wired[1] = -2;
        wire signed [7:0] widened = taps[0], product = taps[0] * wired[1];
        always @(posedge clock)
          if (done) $display(\"got %0d %0d %0d\", widened, product, taps[0] < 0);";
    edited("embedded", &[(BODY, arrays)]).exits(0).says("got -3 6 1").never_says("-->");
}

#[test]
#[ignore = "needs verilator, make and g++"]
fn an_endless_loop_fails_on_verilator() {
    let narrow = "reg running_q; reg [2:0] j;
        always @(posedge clock) if (done) for (j = 0; j < 8; j = j + 1) $fflush;";
    edited("verilator", &[(BODY, narrow)]).exits(1).says("a kernel is hung");
}

#[test]
fn a_kernels_own_error_is_reported_in_its_own_words() {
    let line = format!("{BODY} always @(posedge clock) if (done) $error(\"a beat is ignored\");");
    edited("embedded", &[(BODY, &line)]).exits(1).says("stopped the simulation: a beat is ignored");
}
