//! The same for what serves an existing module: handshakes, results, errors and a kernel's ends.

use super::{SETTINGS, Settings, assert_caught, assert_proved};

/// The module is not read, so `connect` alone decides which optional ports it has.
const UNREAD: &str = "sources: specs/adder.v, check_ports: false";
const RESULT: &str = "results: [{name: r, type: u4}]";
const WRITTEN: &str = "changes exactly as it is written";

fn streaming(keys: &str) -> String {
    format!("{{name: t, kernels: [{{name: k, control: streaming, {keys}}}]}}")
}

#[test]
#[ignore = "needs yosys and z3"]
fn optional_ports_and_latency_0_are_proved_and_covered_on_a_board() {
    let valid = format!(
        "{UNREAD}, connect: {{ok: result_r_valid}}, results: [{{name: r, type: u4}}, {{name: e, type: u4}}]"
    );
    let spec = format!(
        "name: t
board: {{name: b}}
kernels:
  - {{name: z, {UNREAD}, connect: {{}}, cluster: {{latency: 0, iterations: 2}}, {RESULT}}}
  - {{name: y, {UNREAD}, connect: {{}}, cluster: {{latency: 0}}, control: streaming, {RESULT}}}
  - {{name: h, handshake: ap_ctrl_hs, {valid}}}
  - {{name: s, control: streaming, handshake: busy, {valid}}}
pipes: [{{name: o, type: u4, from: z, to: avalon_st}}]"
    );
    assert_proved(&spec, Settings { with_covers: true, ..SETTINGS });
}

#[test]
#[ignore = "needs yosys and z3"]
fn words_with_a_first_value_or_a_gap_are_read_back_beside_the_ram() {
    let spec = "name: t
csr: {readback: true, errors: true}
kernels:
  - name: k
    fast_launch_depth: 0
    args:
      - {name: a, type: u513, offset: 24}
      - {name: first, type: u8, init: 7}
      - {name: gapped, type: u8, offset: 2}
      - {name: low, type: u12, offset: 8}";
    assert!(crate::Design::parse(spec, "t.yaml").unwrap().mirror.is_some());
    assert_proved(spec, SETTINGS);
}

#[test]
#[ignore = "needs yosys and z3"]
fn bugs_in_the_handshakes_fail() {
    assert_caught(
        &streaming("handshake: busy"),
        &[
            ["", "= k_start;", "= k_done;", "the kernel gets each start"],
            ["_busy", "done = running_q", "done = !start && !running_q", "no run ends early"],
            ["_busy", "start || (running_q && busy)", "start", "a run ends in the first cycle"],
        ],
    );
    let hls = "_ap_ctrl_hs";
    assert_caught(
        &streaming(&format!("handshake: ap_ctrl_hs, args: [{{name: a, type: u4}}], {RESULT}")),
        &[
            [hls, "= start || holding_q", "= start", "ap start is high from the start"],
            [hls, "<= !is_taken", "<= ap_start && !done", "ap start is low after ap ready"],
            [hls, "ap_done : holding_q", "ap_done : 1'b0", "a run is done once it has had"],
            [hls, "ap_done : holding_q", "ap_done : ap_done || holding_q", "or by an idle block"],
            [hls, "(holding_q && !ap_idle)", "holding_q", "only a capture changes a result"],
            ["", "if (k_free)", "if (k_free || k_k_ap_ready)", "stable through its run"],
        ],
    );
}

#[test]
#[ignore = "needs yosys and z3"]
fn bugs_in_results_fail() {
    let (core, captured) = ("_registers", "(k_running && k_k_done) begin");
    assert_caught(
        &format!("{{name: t, board: {{name: b}}, kernels: [{{name: k, {RESULT}}}]}}"),
        &[
            [core, captured, "(k_k_done) begin", WRITTEN],
            [core, captured, "(k_running && k_k_done || bus_write) begin", WRITTEN],
            [core, "inner_resetn) begin\n      k_res", "resetn) begin\n      k_res", "first value"],
            [core, "d0, k_result_r_q}", "d0, k_k_result_r}", "a read gives what the map has"],
        ],
    );
    assert_caught(
        &streaming(RESULT),
        &[
            ["", "!k_free && k_k_done", "k_k_done", "only a capture changes a result"],
            ["_result", "{WIDTH{1'b0}}", "value", "a result is 0 after reset"],
        ],
    );
    assert_caught(
        &streaming(&format!("{UNREAD}, connect: {{ok: result_r_valid}}, {RESULT}")),
        &[
            ["", "(k_k_result_r_valid)", "(1'b0)", "a result shows what was captured"],
            ["_result", " && !streaming_done", "", "stands still while done is stalled"],
        ],
    );
}

#[test]
#[ignore = "needs yosys and z3"]
fn bugs_in_errors_and_first_values_fail() {
    let spec = |bus: &str| {
        format!(
            "{{name: t, csr: {{errors: true, bus: {bus}}}, kernels: [{{name: k, control: autorun, \
             args: [{{name: a, type: u12, offset: 17, init: 0x123}}]}}]}}"
        )
    };
    let (core, agent) = ("_registers", "_avalon_mm");
    assert_caught(
        &spec("avalon_mm"),
        &[
            [core, "<= 12'h123", "<= 12'd0", "its first value"],
            [core, "register_lanes = 8'h06", "register_lanes = 8'h07", "touches nothing gets"],
            [core, "writable_lanes = 8'h06", "writable_lanes = 8'h02", "other access gets OKAY"],
            [agent, "<= bus_write;", "<= bus_write && !bus_error;", "every write is answered"],
            [agent, "valid_q <= writing_q", "valid_q <= bus_write", "only a write gets"],
            [agent, "<= writing_q", "<= writing_q || reading_q", "never comes with read data"],
        ],
    );
    assert_caught(
        &spec("axi4_lite"),
        &[
            [core, "bus_write ? writable", "1'b0 ? writable", "touches no writable byte"],
            ["_axi4_lite", "if (bus_read)  read_error_q", "read_error_q", "touches no register"],
        ],
    );
}

#[test]
#[ignore = "needs yosys and z3"]
fn bugs_at_the_ends_of_kernels_fail() {
    let pipe = |top: &str, keys: &str| {
        format!("{{name: t, {top}, pipes: [{{name: p, type: u8, {keys}}}]}}")
    };
    let kernel = "kernels: [{name: k, control: autorun}]";
    let changes_stalled_beat = "reg [8:0] past;
        always @(posedge clock) past <= {resetn && p_out_tvalid && !p_out_tready, k_k_p_tdata};
        assign p_out_tdata = (past == {1'b1, k_k_p_tdata}) ^";
    assert_caught(
        &pipe(kernel, "from: {kernel: k, protocol: axi_stream}, to: axi_stream"),
        &[["", "assign p_out_tdata  =", changes_stalled_beat, "a stalled AXI beat stays"]],
    );
    assert_caught(
        &pipe(kernel, "from: {kernel: k, port: o, uses_ready: false}, to: avalon_st"),
        &[["", "(k_o_clear)", "(1'b1 ^ k_o_clear)", "raises the flag"]],
    );
    assert_caught(
        &pipe(
            "board: {name: b}",
            "packets: true, check_framing: false, from: avalon_st, to: axi_stream",
        ),
        &[["", ".last        (1'b1)", ".last(p_out_tlast)", "no other beat is added"]],
    );
    let cluster = format!(
        "kernels: [{{name: k, control: autorun, {UNREAD}, connect: {{}}, cluster: {{latency: 0}}}}]"
    );
    assert_caught(
        &pipe(&cluster, "from: k, to: avalon_st"),
        &[
            ["", ".in_valid  (k_k_item_valid)", ".in_valid(unused_k_push)", "enters the exit FIFO"],
            ["", "READY_IN_RESET(1'b1)", "READY_IN_RESET(1'b0)", "never overflows"],
        ],
    );
}
