//! What existing modules need: other handshakes, results, offsets, error responses and AXI ends.

use super::planted_bugs::assert_caught;
use super::{assert_clean_in_lockstep, assert_passes, sample, self_test};
use crate::Design;
use crate::sim::{Engine, Model};
use crate::testing::samples::{
    AP_CTRL_HS, AVALON_ERRORS, AXI_ERRORS, BUSY, KERNEL_ENDS, OPTIONAL_PORTS, UNFRAMED,
};

const CYCLES: u64 = 1500;
const CORE: &str = "_registers";
const SPEC: &str = include_str!("../../../../tests/joined.yaml");

/// The shared spec with other settings in its `csr` line.
fn with_settings(settings: &str) -> Design {
    let line = SPEC.lines().find(|line| line.starts_with("csr:")).unwrap();
    Design::parse(&SPEC.replace(line, &format!("csr: {{{settings}}}")), "tests/joined.yaml")
        .unwrap()
}

/// Each value of each setting, with and without `errors`.
pub(super) fn designs() -> impl Iterator<Item = Design> {
    let settings = [
        "errors: true, readback: true",
        "errors: true, bus: axi4_lite, version: 4",
        "data_width: 32, readback: true, readback_ram: false",
        "errors: true, bus: axi4_lite, data_width: 32, readback: true, version: 3",
        "errors: true, data_width: 32",
        "bus: axi4_lite",
    ];
    settings.into_iter().map(with_settings)
}

#[test]
fn they_pass_on_every_bus_width_and_version() {
    assert!(designs().any(|design| design.mirror.is_some()));
    designs().for_each(|design| assert_passes(&design, Engine::Embedded, CYCLES));
}

pub(super) fn samples() -> impl Iterator<Item = Design> {
    let specs =
        [OPTIONAL_PORTS, BUSY, AP_CTRL_HS, AVALON_ERRORS, AXI_ERRORS, KERNEL_ENDS, UNFRAMED];
    specs.into_iter().map(|spec| Design::parse(spec, "t.yaml").unwrap())
}

#[test]
fn the_samples_pass() {
    samples().for_each(|design| assert_passes(&design, Engine::Embedded, CYCLES));
}

/// Each kind of run, with none, one and two pipes to write.
#[test]
fn every_cluster_of_latency_0_passes() {
    let runs = [
        "control: autorun, cluster: {latency: 0}",
        "cluster: {latency: 0, iterations: 3}",
        "control: streaming, cluster: {latency: 0}",
        "control: streaming, cluster: {latency: 0, pipelined: true}",
    ];
    let outputs = ["open", "o0_data", "[o0_data, o1_data]"];
    let (mut kernels, mut pipes) = (String::new(), String::new());
    for (index, (run, count)) in
        runs.iter().flat_map(|run| [0, 1, 2].map(|it| (run, it))).enumerate()
    {
        let (k, y) = (format!("k{index}"), outputs[count]);
        kernels += &format!(
            "  - {{name: {k}, module: invert, sources: tests/joined.v, {run}, connect: {{a: i_data, y: {y}}}}}\n"
        );
        pipes += &format!(
            "  - {{name: {k}_i, type: u4, from: avalon_st, to: {{kernel: {k}, port: i}}}}\n"
        );
        for port in 0..count {
            let (bits, to) = (4 / count, ["avalon_st", "axi_stream"][port]);
            pipes += &format!(
                "  - {{name: {k}_o{port}, type: u{bits}, from: {{kernel: {k}, port: o{port}}}, to: {to}}}\n"
            );
        }
    }
    let spec = format!("name: t\nkernels:\n{kernels}pipes:\n{pipes}");
    assert_passes(&Design::parse(&spec, "t.yaml").unwrap(), Engine::Embedded, CYCLES);
}

#[test]
fn the_largest_offset_adds_few_cycles() {
    let [near, far] = [0x100, 0x20_0000].map(|offset| {
        let args = format!("[{{name: a, type: u8, offset: {offset}}}]");
        let spec =
            format!("{{name: t, csr: {{errors: true}}, kernels: [{{name: k, args: {args}}}]}}");
        let design = Design::parse(&spec, "t.yaml").unwrap();
        self_test(&design, &Model::of_shell(&design, Engine::Embedded).unwrap(), 100)
            .unwrap()
            .cycles
    });
    assert!(far < 2 * near, "{near}, then {far}");
}

#[test]
#[ignore = "needs verilator, make, g++, iverilog and yosys"]
fn they_lint_clean_and_the_engines_agree_on_them() {
    assert_clean_in_lockstep(sample(designs()), CYCLES);
    samples().take(1).for_each(|design| assert_passes(&design, Engine::Lockstep, CYCLES));
}

#[test]
fn bugs_in_the_handshake_adapters_are_caught() {
    let (high, low) = ("is high, but should be low", "is low, but should be high");
    assert_caught(
        BUSY,
        &[
            ("_busy", "running_q && !busy", "!busy", high),
            ("_busy", "running_q && !busy", "(start || running_q) && !busy", high),
            ("_busy", "start || (running_q && busy)", "start || busy", high),
            ("_busy", "start || (running_q && busy)", "start", low),
            ("_busy", "start || (running_q && busy)", "(start || running_q) && busy", low),
            ("_busy", "running_q <= 1'b0", "running_q <= running_q === 1'b1", high),
            (
                "",
                "k_s_start  = s_start",
                "k_s_start = s_start && !k_s_busy",
                "`start` of kernel `s`",
            ),
        ],
    );
    let adapter = "_ap_ctrl_hs";
    assert_caught(
        AP_CTRL_HS,
        &[
            (adapter, "ap_start = start || holding_q", "ap_start = start", "`ap_start` of kernel"),
            (
                adapter,
                "holding_q    <= !is_taken",
                "holding_q <= ap_start && !done",
                "`ap_start` of",
            ),
            (adapter, "<= !is_taken", "<= !is_taken && !finishes", "`ap_start` of kernel"),
            (adapter, "holding_q    <= 1'b0", "holding_q <= holding_q === 1'b1", "`ap_start` of"),
            (adapter, "unfinished_q <= 1'b0", "unfinished_q <= unfinished_q === 1'b1", "should"),
            (adapter, "(holding_q && !ap_idle)", "holding_q", "should"),
            (adapter, "(holding_q && !ap_idle)", "!ap_idle", "should"),
            (adapter, " || (holding_q && !ap_idle)", "", "should"),
            (adapter, "unfinished && has_begun", "has_begun", "should"),
            (adapter, "is_taken && (unfinished", "(unfinished", high),
            (adapter, "ap_done : holding_q", "ap_done : ap_ready", high),
            (adapter, "start || unfinished_q", "holding_q || unfinished_q", "should"),
        ],
    );
}

#[test]
fn bugs_in_results_are_caught() {
    let (port, register) = ("`s_result_r` is", "a read of the word at 0x80");
    assert_caught(
        AP_CTRL_HS,
        &[
            ("", "(s_finishes),\n    .value", "(s_done), .value", port),
            (CORE, "if (k_finishes)", "if (k_done)", register),
            (CORE, "k_result_r_q <= 8'd0", "k_result_r_q <= 8'd1", register),
            (CORE, "k_result_r_q <= 8'd0", "k_result_r_q <= 8'dx", "unknown"),
            ("_result", "{WIDTH{1'b0}}", "{WIDTH{1'b1}}", port),
            ("_result", "capture && ", "", port),
            ("_result", "result = result_q", "result = value", port),
        ],
    );
    assert_caught(
        OPTIONAL_PORTS,
        &[
            ("_result", " && !streaming_done", "", port),
            ("", "(k_s_result_r_valid)", "(k_s_done)", port),
            (CORE, "if (k_k_result_r_valid)", "if (k_k_result_r_valid && k_running)", register),
            ("", ".READY_IN_RESET(1'b1)", ".READY_IN_RESET(1'b0)", "`o_valid` of kernel `c`"),
        ],
    );
}

#[test]
fn bugs_in_offsets_and_error_responses_are_caught() {
    let (okay, error) = ("gets OKAY, but should get SLVERR", "gets SLVERR, but should get OKAY");
    let front = "_avalon_mm";
    assert_caught(
        AVALON_ERRORS,
        &[
            (CORE, "k_arg_a_q <= 12'h123", "k_arg_a_q <= 12'h0", "`arg_a` of kernel `k`"),
            (CORE, "if (row_1_lanes[2]) k_arg_b", "if (row_1_lanes[0]) k_arg_b", "0x"),
            (CORE, "register_lanes = 8'h06", "register_lanes = 8'h07", okay),
            (CORE, "register_lanes = 8'h06", "register_lanes = 8'h02", error),
            (CORE, "writable_lanes = 8'h0f", "writable_lanes = 8'h07", error),
            (CORE, "default: writable_lanes = 8'h00", "default: writable_lanes = 8'h80", okay),
            (CORE, "bus_write ? writable_lanes", "1'b0 ? writable_lanes", okay),
            (CORE, "register_lanes) & bus_byteenable", "register_lanes)", okay),
            (front, "errors_q[1] ?", "errors_q[0] ?", "should get"),
            (front, "(bus_read || bus_write) &&", "bus_read &&", okay),
            (front, "SLAVEERROR = 2'b10", "SLAVEERROR = 2'b11", "gets response 0b11"),
            (front, "valid_q <= writing_q", "valid_q <= bus_write", "`csr_ring_root_avs_"),
            (front, "<= bus_write;", "<= bus_write && !bus_error;", "each write by 2 cycles"),
            (front, "writing_q            <= 1'b0", "writing_q <= 1'b1", "no earlier write"),
        ],
    );
    let front = "_axi4_lite";
    assert_caught(
        AXI_ERRORS,
        &[
            (front, "if (bus_write) write_error_q", "write_error_q", "payload changed"),
            (front, "if (bus_read)  read_error_q", "read_error_q", "should get"),
            (front, "bresp = write_error_q ?", "bresp = 1'b0 ?", okay),
            (front, "rresp = read_error_q", "rresp = write_error_q", "should get"),
            (front, "araddr[2] ?", "1'b0 ?", okay),
        ],
    );
}

#[test]
fn bugs_at_a_kernels_own_ends_are_caught() {
    assert_caught(
        KERNEL_ENDS,
        &[
            ("", "{4'd0, i_in_tdata[11:0]}", "i_in_tdata", "`i_tdata` of kernel `k`"),
            ("", "= k_k_i_tready", "= 1'b1", "`i_tvalid` of kernel `k`"),
            ("", "o_out_tkeep  = k_k_o_tkeep", "o_out_tkeep = 2'b11", "`o_out_t"),
            ("", "= k_k_o_tvalid", "= k_k_o_tvalid && o_out_tready", "pipe `o`"),
            ("_stage", "if (in_ready) out_data", "out_data", "`held_tvalid` of kernel `k` fell"),
            ("", "taken_in_ready  = 1'b1", "taken_in_ready = 1'b0", "never entered"),
            ("", "(k_adc_clear)", "(k_p_clear)", "`k_adc_overflow`"),
            ("", ".READY_IN_RESET(1'b1)", ".READY_IN_RESET(1'b0)", "but the pipe has room"),
        ],
    );
    let marks = "{name: t, pipes: [{name: p, type: u8, packets: true, check_framing: false, from: avalon_st, to: avalon_st}]}";
    assert_caught(
        marks,
        &[("", "= p_in_startofpacket", "= !p_in_startofpacket", "of packet changed")],
    );
    let closes = ("", ".last        (1'b1)", ".last(a_out_tlast)", "`a_out_tdata`");
    assert_caught(UNFRAMED, &[closes]);
}
