//! Each case plants one bug in the generated text, which the self-test must find.

use super::self_test;
use crate::Design;
use crate::emit::RtlModule;
use crate::sim::self_test::DEFAULT_CYCLES;
use crate::sim::{Engine, Model};
use crate::testing::planted::with_bug;

const SPEC: &str = "
name: t
csr: {finish_counter_bits: 3}
kernels:
  - {name: k, args: [{name: a, type: u12}, {name: b, type: u64}]}
pipes:
  - {name: i, type: u8, packets: true, min_capacity: 16, from: {protocol: avalon_st, ready_latency: 2}, to: k}
  - {name: o, type: u8, min_capacity: 2, from: k, to: {protocol: avalon_st, ready_latency: 3}}
  - {name: f, type: u8, min_capacity: 8, from: avalon_st, to: k}
  - {name: r, type: u8, from: k, to: {protocol: csr, uses_ready: false}}
  - {name: w, type: u8, from: {protocol: csr, uses_valid: false}, to: k}
";

/// The other bus, width and kinds of control.
const AXI_SPEC: &str = "
name: t
csr: {version: 4, bus: axi4_lite, data_width: 32, readback: true, finish_counter_bits: 2}
kernels:
  - {name: k, base: 0x100, ndrange: true, args: [{name: c, type: u8, interface: conduit}]}
  - {name: s, control: streaming, args: [{name: c, type: u8}, {name: r, type: u8, interface: csr}]}
  - {name: a, control: autorun, args: [{name: r, type: u8}, {name: c, type: u8, interface: conduit}]}
globals:
  - {name: g, type: u16, init: 7, writer: s, readers: [a]}
  - {name: secret, type: u8, host_access: write, readers: [a]}
";

const ENDS_SPEC: &str = "
name: t
kernels: [{name: k, control: autorun, memories: [{name: m, data_width: 32, address_width: 32, max_burst: 4}]}]
pipes:
  - {name: a, type: u32, packets: true, uses_empty: true, from: axi_stream, to: k}
  - name: b
    type: u24
    packets: true
    uses_empty: true
    from: {protocol: avalon_st, first_symbol_in_high_order_bits: true}
    to: axi_stream
  - {name: adc, type: u8, min_capacity: 2, from: {protocol: avalon_st, uses_ready: false}, to: k}
  - {name: dac, type: u12, from: k, to: {protocol: axi_stream, uses_valid: false}}
  - {name: w, type: u8, from: csr, to: k}
  - {name: r, type: u8, from: k, to: csr}
  - {name: q, type: u8, min_capacity: 5, from: avalon_st, to: csr}
";

const KEEP_SPEC: &str = "
name: t
pipes:
  - {name: r, type: u32, packets: true, uses_empty: true, from: axi_stream, to: avalon_st}
  - {name: s, type: u24, packets: true, uses_empty: true, from: axi_stream, to: axi_stream}
  - {name: m, type: u40, packets: true, uses_empty: true, from: {protocol: axi_stream, packed: true}, to: avalon_st}
";

const CLUSTER_SPEC: &str = "
name: t
kernels:
  - {name: f, args: [{name: n, type: i8}], cluster: {latency: 5, iterations: n}}
  - {name: s, control: autorun, cluster: {latency: 2, stall_enable: true}}
  - {name: p, control: streaming, args: [{name: a, type: u8}], cluster: {latency: 2, pipelined: true}}
pipes:
  - {name: a, type: u8, from: avalon_st, to: f}
  - {name: b, type: u8, from: avalon_st, to: f}
  - {name: c, type: u8, from: f, to: avalon_st}
  - {name: d, type: u8, from: f, to: avalon_st}
  - {name: e, type: u8, from: avalon_st, to: s}
  - {name: g, type: u8, packets: true, from: s, to: avalon_st}
  - {name: h, type: u8, from: p, to: avalon_st}
  - {name: i, type: u8, from: avalon_st, to: p}
";

const VERSION_3_SPEC: &str =
    "{name: t, csr: {version: 3, bus: axi4_lite}, kernels: [{name: k, ndrange: true}]}";

pub(super) fn model_of(design: &Design, modules: &[RtlModule]) -> Model {
    let files = modules.iter().map(RtlModule::file).collect();
    Model::of_shell_files(design, files, Engine::Embedded).unwrap()
}

/// Each case is a module, its correct text, the bug, and words that the failure message must
/// contain.
pub(super) fn assert_caught(spec: &str, cases: &[(&str, &str, &str, &str)]) {
    let design = Design::parse(spec, "t.yaml").unwrap();
    let missed = cases.iter().filter_map(|(module, right, wrong, words)| {
        let model = model_of(&design, &with_bug(&design, [module, right, wrong]));
        let verdict = self_test(&design, &model, DEFAULT_CYCLES)
            .map_or_else(|error| error.to_string(), |_| "passed".into());
        (!verdict.contains(words)).then(|| format!("`{wrong}` in place of `{right}`: {verdict}"))
    });
    assert_eq!(missed.collect::<Vec<_>>().join("\n"), "");
}

#[test]
fn the_correct_shells_pass_with_real_traffic() {
    for (spec, beats) in [(SPEC, 3000), (AXI_SPEC, 0), (VERSION_3_SPEC, 0)] {
        let design = Design::parse(spec, "t.yaml").unwrap();
        let report = self_test(
            &design,
            &Model::of_shell(&design, Engine::Embedded).unwrap(),
            DEFAULT_CYCLES,
        )
        .unwrap();
        assert!(report.runs > 100 && report.beats >= beats && report.accesses > 1000, "{report:?}");
    }
}

#[test]
fn bugs_in_control_are_caught() {
    assert_caught(
        SPEC,
        &[
            ("_control", "start_write || (busy_q && !free)", "!free && start_requested", "should"),
            (
                "_control",
                "(!resetn || !free) start",
                "(!resetn) start",
                "before the previous run is done",
            ),
            ("_control", "clear ? ONE", "clear ? ZERO", "word at 0x30"),
            (
                "_control",
                "run_ends || (finished_q && !clear)",
                "(run_ends || finished_q) && !clear",
                "`kernel_irqs` is low",
            ),
            ("_control", " | {COUNT_BITS{&count_q}}", "", "word at 0x30"),
            ("_control", "running_q <= 1'b0;", ";", "unknown"),
            ("_avalon_mm", "waitrequest = !resetn", "waitrequest = 1'b0", "low during reset"),
            (
                "_avalon_mm",
                "waitrequest = !resetn",
                "waitrequest = !resetn || readdatavalid",
                "every cycle",
            ),
            (
                "_avalon_mm",
                "readdatavalid_q <= reading_q;",
                "readdatavalid_q <= reading_q || write;",
                "no earlier read",
            ),
            (
                "_avalon_mm",
                "readdatavalid_q <= reading_q;",
                "readdatavalid_q <= 1'b0;",
                "by 2 cycles",
            ),
            ("", "k_k_resetn = resetn", "k_k_resetn = 1'b1", "while the shell is in reset"),
        ],
    );
}

#[test]
fn bugs_in_the_registers_are_caught() {
    assert_caught(
        SPEC,
        &[
            ("_registers", "&& row_0_lanes[0];", "&& bus_write && !row;", "should"),
            ("_registers", "writes_k_start && bus_writedata[0]", "writes_k_start", "should"),
            ("_registers", "reading_q && at_k_finish_counter_q", "at_k_finish_counter_q", "should"),
            (
                "_registers",
                "if (row_1_lanes[1]) k_a",
                "if (bus_write && row) k_a",
                "`arg_a` of kernel `k`",
            ),
            (
                "_registers",
                "if (column == K_ARG_B_WORD1_ADDRESS[3:0])",
                "if (column[2:0] == 3'h1)",
                "`arg_b` of kernel `k`",
            ),
            ("_registers", "k_arg_a_q <= 12'd0", "k_arg_a_q <= 12'd1", "conduit gave 0x0"),
            ("", "if (k_free)", "if (1'b1)", "changed during a run"),
            ("", "if (k_free)", "if (k_free && !k_k_done)", "or conduit gave"),
            ("_registers", "(low_half_q ?", "(1'b1 ?", "word at 0x30"),
            ("_registers", "low_half_q || high_half_q", "low_half_q", "should"),
            ("_registers", "readdata_d = 64'd0", "readdata_d = bus_readdata", "a read of the word"),
            ("_registers", "row == PIPE_R_OUT_ADDRESS[4]", "1'b1", "should give 0x0"),
            ("_registers", "else if (k_k_r_valid)", "else", "word at 0x90"),
            ("_registers", "k_k_w_valid = 1'b1", "k_k_w_valid = k_running", "never blocks"),
            (
                "_registers",
                "pipe_w_in_q <= bus_writedata[7:0]",
                "pipe_w_in_q <= bus_writedata[8:1]",
                "`w_data` of kernel `k`",
            ),
        ],
    );
}

#[test]
fn bugs_in_pipes_are_caught() {
    assert_caught(
        SPEC,
        &[
            ("", ".TAPS(4'b1100)", ".TAPS(4'b1111)", "beat"),
            ("", ".SLOTS(5'd16)", ".SLOTS(5'd17)", "beat 17"),
            ("", ".SLOTS(5'd16)", ".SLOTS(5'd15)", "holds 15 beats, but its `min_capacity` is 16"),
            ("", ".SLOTS(5'd16)", ".SLOTS(5'd4)", "sustain one beat per cycle"),
            ("", ".LATENCY(2)", ".LATENCY(1)", "beat"),
            ("", ".LATENCY(3)", ".LATENCY(2)", "was low 3 cycles earlier"),
            ("", "{i_in_endofpacket, i_in_startofpacket,", "{1'b1, 1'b1,", "end of packet changed"),
            ("_st_sink", "(slot_released ? ONE : ZERO) + ", "", "beat"),
            ("_st_sink", "credits_q[CREDIT_BITS-1:1]", "credits_q", "beat"),
            (
                "_st_source",
                "valid    = ready_cycle && in_valid",
                "valid    = ready_cycle",
                "never entered",
            ),
            ("_skid", "if (!older_full_q) older", "older", "entered as"),
            (
                "_skid",
                "out_valid_q  <= newer_will_be_full || older_full_d",
                "out_valid_q  <= newer_will_be_full",
                "entered as",
            ),
            (
                "_fifo",
                "ram_has_data_q || (out_valid_q && !out_ready)",
                "ram_has_data_q || out_valid_q",
                "never entered",
            ),
            ("_fifo", "write_successor == read_address_q", "1'b0", "entered as"),
            ("_fifo", "read_address_q  <= FIRST_ADDRESS;", "", "unknown"),
        ],
    );
}

#[test]
fn bugs_in_the_handling_of_tkeep_are_caught() {
    assert_caught(
        KEEP_SPEC,
        &[
            ("", "(r_in_tkeep)", "(r_in_tlast ? r_in_tkeep : 4'hf)", "`r_out_data`"),
            ("", "{s_in_tkeep, ", "{s_in_tkeep | {2'd0, s_in_tkeep[1]}, ", "`s_out_tkeep`"),
            ("_repack", "older_is_full && newer_has_bytes", "older_is_full", "`r_out_"),
            ("_repack", " && !older_has_gap", "", "`r_out_"),
            ("_repack", "newer_keep_q[0] && !older_last_q", "newer_keep_q[0]", "`r_out_"),
            ("_repack", "newer_data_q >> 8", "newer_data_q", "entered as"),
            (
                "_repack",
                "!older_has_bytes || (out_tvalid && out_tready)",
                "!older_has_bytes || (out_tvalid && out_tready && (older_last_q || newer_has_bytes))",
                "`r_",
            ),
            ("_repack", "resetn && newer_loads", "newer_loads", "high during reset"),
            (
                "_repack",
                "newer_keep_q <= NONE;",
                "if (^newer_keep_q === 1'bx) newer_keep_q <= NONE;",
                "`r_out_",
            ),
            ("_malformed", " && !has_gap", "", "`m_"),
            ("_malformed", " && (tlast || tkeep[BYTES-1])", "", "`m_in_malformed` is low"),
            ("_malformed", "moves && !is_packed", "!is_packed", "`m_in_malformed` is high"),
            ("_malformed", "malformed_q && !clear", "malformed_q", "`m_in_malformed` is high"),
            ("", "m_in_tlast && m_is_packed", "m_in_tlast", "empty"),
        ],
    );
}

#[test]
fn bugs_in_adapters_flags_and_memory_ports_are_caught() {
    let core = "_registers";
    assert_caught(
        ENDS_SPEC,
        &[
            ("_stage", "if (in_ready) out_data", "out_data", "its payload changed"),
            ("_stage", "resetn && (!out_valid", "(!out_valid", "high during reset"),
            ("_stage", "(!out_valid_q || out_ready)", "!out_valid_q", "never entered"),
            (
                "_stage",
                "out_valid_q <= 1'b0;",
                "out_valid_q <= out_valid_q === 1'b1;",
                "after a cycle of reset",
            ),
            ("_packet_start", "else if (moves)", "else", "`a_startofpacket` of kernel `k`"),
            ("_packet_start", "<= 1'b1;", "<= startofpacket !== 1'b0;", "no packet has been"),
            ("_keep_to_empty", "tkeep & ~(tkeep >> 1)", "tkeep", "empty symbols changed"),
            ("", "(b_out_tlast ? b_next_empty : 2'd0)", "b_next_empty", "leaves out a byte"),
            ("", "{b_in_data[7:0], b_in_data[15:8], b_in_data[23:16]}", "b_in_data", "entered as"),
            ("", "{4'd0, dac_next_data}", "{4'd1, dac_next_data}", "entered as"),
            ("", ": 16'd0", ": 16'd1", "to send it should be 0x0"),
            (
                "",
                ".READY_IN_RESET(1'b1)",
                ".READY_IN_RESET(1'b0)",
                "dropped, but the pipe has room",
            ),
            (
                "_overflow",
                "(valid && !fits) ||",
                "(valid && !fits && !clear) ||",
                "`adc_in_overflow` is low",
            ),
            ("_overflow", "(valid && !fits)", "!fits", "`adc_in_overflow` is high"),
            ("_overflow", "overflow_q && !clear", "overflow_q", "`adc_in_overflow` is high"),
            (
                "_underflow",
                "started_q && ready_cycle",
                "ready_cycle",
                "`dac_out_underflow` is high",
            ),
            ("_underflow", " || (underflow_q && !clear)", "", "`dac_out_underflow` is low"),
            (
                core,
                "pipe_w_offer || (pipe_w_valid_q && !k_k_w_ready)",
                "pipe_w_valid_q ? !k_k_w_ready : pipe_w_offer",
                "`w_valid` of kernel `k` is low",
            ),
            (
                core,
                "writes_pipe_w_valid && bus_writedata[0]",
                "writes_pipe_w_valid",
                "`w_valid` of kernel `k` is high",
            ),
            (
                core,
                "pipe_r_waiting_q ? !pipe_r_take : k_k_r_valid",
                "!pipe_r_take && (pipe_r_waiting_q || k_k_r_valid)",
                "`r_ready` of kernel `k` is high",
            ),
            (core, "k_k_r_valid && k_k_r_ready", "k_k_r_valid", "a read of the word at 0x90"),
            (
                core,
                "(!pipe_q_waiting_q || pipe_q_take)",
                "!pipe_q_waiting_q",
                "`q_to_host_ready` is low",
            ),
            ("", "= k_k_m_address;", "= {1'b0, k_k_m_address[30:0]};", "`k_m_address` differs"),
            ("", "= k_m_waitrequest;", "= 1'b0;", "`k_m_waitrequest` differs"),
        ],
    );
}

#[test]
fn bugs_around_clusters_are_caught() {
    assert_caught(
        CLUSTER_SPEC,
        &[
            ("", ".LATENCY(5)", ".LATENCY(4)", "of kernel `f` is high, but should be low"),
            ("", ".SLOT_BITS(3)", ".SLOT_BITS(4)", "of kernel `f`"),
            ("", ".SLOT_BITS(3)", ".SLOT_BITS(2)", "an item could enter"),
            ("", "(k_f_arg_n[7])", "(1'b0)", "of kernel `f`"),
            ("", "a_to_f_ready = f_enters", "a_to_f_ready = f_open", "one beat for each item"),
            ("", "k_f_a_data   = a_to_f_data", "k_f_a_data = b_to_f_data", "differs"),
            ("", "{k_f_d_data, k_f_c_data}", "{k_f_c_data, k_f_d_data}", "way into its pipe"),
            ("_iterations", " && drained", "", "`done` of kernel `f` is high"),
            ("_iterations", "remaining_q == ONE", "remaining_q == ZERO", "no item is due"),
            ("_iterations", "count != ZERO && ", "", "of kernel `f`"),
            ("_fork", " & ~taken_q", "", "is high, but should be low"),
            ("_fork", "&(taken_q | out_ready)", "&out_ready", "is low, but should be high"),
            (
                "_stall_enable",
                "!result_valid || result_ready",
                "result_ready",
                "`enable` of kernel `s` is low",
            ),
            ("_stall_enable", "else if (enable)", "else", "of kernel `s`"),
            ("_stall_enable", "wanted && enable", "wanted", "one beat for each item"),
            ("_pipelined", "!wanted_q || enters", "!wanted_q", "`p_streaming_ready_out` is low"),
            ("_pipelined", " && !is_full", "", "`p_streaming_done` is low"),
            ("_pipelined", "finished_d != ZERO", "leaves", "`p_streaming_done` is low"),
            ("", ".COUNT_BITS(3)", ".COUNT_BITS(2)", "`p_streaming_ready_out` is low"),
            ("", "if (p_free)", "if (1'b1)", "`arg_a` of kernel `p`"),
        ],
    );
}

#[test]
fn bugs_in_the_axi4_lite_front_end_are_caught() {
    let front = "_axi4_lite";
    assert_caught(
        AXI_SPEC,
        &[
            (front, "awvalid && wvalid", "awvalid", "no earlier request"),
            (front, "awvalid && wvalid", "wvalid", "no earlier request"),
            (front, " && response_has_room", "", "`csr_axil_bvalid` has not answered"),
            (front, "!bvalid_q || bready", "bready", "`csr_axil_bvalid` has not answered"),
            (front, "writing_q || (bvalid_q && !bready)", "writing_q", "`csr_axil_bvalid` fell"),
            (front, "reading_q || (rvalid_q && !rready)", "reading_q", "`csr_axil_rvalid` fell"),
            (front, "!writing_d && !bus_read", "!bus_read", "should"),
            (front, " && !bus_read", "", "its payload changed"),
            (front, " && !rvalid_d", "", "its payload changed"),
            (front, "writing_q ? wstrb : 4'hf", "4'hf", "of kernel"),
            (front, "rresp = OKAY", "rresp = 2'b10", "every access is OKAY"),
            (front, "rvalid_q  <= 1'b0;", "", "unknown"),
            ("_registers", "else if (reading_q)", "else", "a read of the word"),
        ],
    );
    assert_caught(
        &AXI_SPEC.replace("32", "64"),
        &[(front, "araddr[2] ?", "1'b0 ?", "word at 0x128")],
    );
}

#[test]
fn bugs_in_streaming_control_and_conduits_are_caught() {
    assert_caught(
        AXI_SPEC,
        &[
            ("_streaming", "= resetn && !running", "= !resetn || !running", "high during reset"),
            ("_streaming", " && !done_is_stalled;", ";", "`s_streaming_ready_out` is high"),
            (
                "_streaming",
                "&& !done_is_stalled;",
                "&& !streaming_done;",
                "`s_streaming_ready_out` is low",
            ),
            (
                "_streaming",
                "done_is_stalled || (running_q && done)",
                "running_q && done",
                "`s_streaming_done` is low",
            ),
            (
                "_streaming",
                "(running_q && done);",
                "(running_q && done && streaming_ready_in);",
                "`s_streaming_done` is low",
            ),
            (
                "_streaming",
                "start_q   <= accepted",
                "start_q <= streaming_start",
                "`start` of kernel `s`",
            ),
            ("", "if (s_free)", "if (s_streaming_start)", "of kernel `s`"),
            ("", "if (k_free)", "if (k_free || k_k_start)", "of kernel `k` changed during a run"),
            ("", "= a_arg_c;", "= s_arg_c;", "`arg_c` of kernel `a`"),
        ],
    );
}

#[test]
fn bugs_in_older_versions_work_sizes_and_globals_are_caught() {
    let core = "_registers";
    assert_caught(
        AXI_SPEC,
        &[
            (core, "k_work_dim_q <= 32'd1", "k_work_dim_q <= 32'd0", "0x1"),
            (core, "k_reads_alias && !k_counter_was_read_q", "1'b0", "kernel_irqs"),
            (
                core,
                "{32{at_version_status_q}} & {CSR_VERSION",
                "{32{at_version_status_q}} & {16'd0",
                "word at 0x0 ",
            ),
            (core, "global_g_q <= 16'd7", "global_g_q <= 16'd0", "`global_g` of kernel"),
            (core, "if (k_s_global_g_write)", "if (1'b1)", "`global_g` of kernel"),
            (
                core,
                "take priority.\n      if",
                "take priority.\n      else if",
                "`global_g` of kernel",
            ),
            (core, "readdata_d = 32'd0", "readdata_d = global_secret_q", "a read of the word"),
            (core, "row == 5'h0d", "row[3:0] == 4'hd", "`arg_r` of kernel `a`"),
        ],
    );
    let on_avalon = AXI_SPEC.replace("axi4_lite", "avalon_mm");
    assert_caught(&on_avalon, &[(core, " && low_half_q", "", "should")]);
    assert_caught(
        VERSION_3_SPEC,
        &[
            (core, " && !bus_writedata[1]", "", "`kernel_irqs` is low"),
            (
                core,
                "writes_k_status && !bus_writedata[1]",
                "bus_write && bus_address == 0 && !bus_writedata[1]",
                "`kernel_irqs` is low",
            ),
            (
                "_control",
                "run_ends || (finished_q && !clear)",
                "(run_ends || finished_q) && !clear",
                "`kernel_irqs` is low",
            ),
            (
                "",
                "{32'd0, k_global_offset_y_from_host}",
                "{32'd1, k_global_offset_y_from_host}",
                "`global_offset_y`",
            ),
        ],
    );
}
