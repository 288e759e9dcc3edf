//! Kernels that speak AXI4-Stream, have no ready, or mark their packets as they like.

use super::{Row, allowing, check_rows, row};
use crate::project::Project;

/// A register slice with one of these quirks. Its data is unknown while it is not valid.
const AXI: &str = r#"
module slice #(parameter QUIRK = "") (input clk, rst_n, input [15:0] s_tdata, input s_tvalid, output s_tready,
                                      output [15:0] m_tdata, output m_tvalid, input m_tready);
  reg [11:0] data; reg valid, rst_q; reg [3:0] t = 0;
  wire rst = QUIRK == "late reset" ? rst_q : !rst_n;
  assign s_tready = QUIRK == "lax ready" && !s_tvalid ? 1'bx : !rst && !valid;
  assign m_tvalid = valid && (QUIRK == "withdraws" ? t[0] : QUIRK == "waits" ? m_tready : 1)
                    || QUIRK == "eager" && rst_q !== 1'b0;
  assign m_tdata = {QUIRK == "padding" ? {t[0], 3'bx} : 4'd0,
                    QUIRK == "eager" && !valid ? 12'd0 : QUIRK == "unknown" ? {6'bx, data[5:0]} :
                    QUIRK == "changes" && !m_tready ? t : valid ? data : 12'bx};
  always @(posedge clk) begin
    {rst_q, t} <= {!rst_n, t + 4'd1};
    if (s_tvalid && s_tready) data <= s_tdata;
    valid <= !rst && (s_tvalid && s_tready || valid && !(m_tvalid && m_tready));
  end
endmodule"#;

/// Each is a quirk, the leaving pipe's other keys, and a failure.
const QUIRKS: [(&str, &str, &str); 11] = [
    ("", "to: axi_stream", ""),
    ("late reset", "to: axi_stream", ""),
    ("lax ready", "to: avalon_st", ""),
    ("padding", "to: axi_stream", ""),
    ("padding", "min_capacity: 4, to: csr", ""),
    ("withdraws", "to: axi_stream", "`m_tvalid` of kernel `k5` fell"),
    ("changes", "to: avalon_st", "or its payload changed"),
    ("unknown", "to: axi_stream", "field `y` of `m_tdata` of kernel `k7` is unknown"),
    ("eager", "to: axi_stream", "is high after a cycle of reset"),
    ("waits", "to: axi_stream", "under AXI must not wait for `tready`"),
    ("waits", "min_capacity: 2, to: axi_stream", ""),
];

#[test]
fn an_axi_kernel_keeps_axis_rules_and_no_others() {
    // A kernel that fails as the reset ends would fail every test of its design.
    let (eager, others): (Vec<_>, _) =
        QUIRKS.into_iter().enumerate().partition(|(_, (quirk, ..))| *quirk == "eager");
    for quirks in [eager, others] {
        let (mut kernels, mut pipes, mut rows) = (String::new(), String::new(), Vec::<Row>::new());
        for (index, (quirk, keys, words)) in quirks {
            let k = format!("k{index}");
            kernels += &format!(
                "  - {{name: {k}, module: slice, sources: k.v, control: autorun, parameters: {{QUIRK: '{quirk}'}}, connect: {{clk: clock, rst_n: resetn}}}}\n"
            );
            pipes += &format!(
                "  - {{name: {k}_x, type: xy, from: axi_stream, to: {{kernel: {k}, port: s, protocol: axi_stream}}}}\n  \
                   - {{name: {k}_y, type: xy, from: {{kernel: {k}, port: m, protocol: axi_stream}}, {keys}}}\n"
            );
            let data = format!("data: [{}]", ["0x123, 0x456"; 10].join(", "));
            let steps = format!("send: {{pipe: {k}_x, {data}}}, expect: {{pipe: {k}_y, {data}}}");
            rows.push(row(&steps, &[words][..usize::from(!words.is_empty())]));
        }
        let types = "types: [{name: xy, fields: [{name: x, type: u6}, {name: y, type: u6}]}]";
        let design = format!("name: t\n{types}\nkernels:\n{kernels}pipes:\n{pipes}");
        check_rows(Project::new().write("k.v", AXI), &design, "", &rows);
    }
}

const KERNELS: &str = "
module push(input clock, resetn, input [7:0] i_data, input i_valid, output [7:0] o_data, output o_valid);
  assign {o_data, o_valid} = {i_data, i_valid};
endmodule
// The low bits of a beat give its tkeep, and a null byte is unknown.
module holes(input clock, resetn, input [15:0] i_tdata, input i_tvalid, i_tlast, output i_tready,
             output [15:0] o_tdata, output [1:0] o_tkeep, output o_tvalid, o_tlast, input o_tready);
  parameter NULL = 8'bx;
  assign {o_tkeep, o_tvalid, o_tlast, i_tready} = {i_tdata[1:0], i_tvalid, i_tlast, o_tready};
  assign o_tdata = {o_tkeep[1] ? i_tdata[15:8] : NULL, o_tkeep[0] ? i_tdata[7:0] : NULL};
endmodule
// It starts a packet with every beat, and never ends one.
module endless(input clock, resetn, input [7:0] i_data, input i_valid, output i_ready,
               output [7:0] o_data, output o_valid, o_startofpacket, o_endofpacket, input o_ready);
  assign {o_data, o_valid, o_startofpacket, o_endofpacket, i_ready} = {i_data, i_valid, 2'b10, o_ready};
endmodule";

const DESIGN: &str = "
name: t
kernels:
  - {name: push, sources: k.v, control: autorun}
  - {name: holes, sources: k.v, control: autorun}
  - {name: liar, module: holes, sources: k.v, control: autorun, parameters: {'NULL': \"8'd0\"}}
  - {name: loose, module: endless, sources: k.v, control: autorun}
  - {name: strict, module: endless, sources: k.v, control: autorun}
pipes:
  - {name: a, type: u8, from: avalon_st, to: {kernel: push, port: i, uses_ready: false}}
  - {name: b, type: u8, min_capacity: 3, from: {kernel: push, port: o, uses_ready: false}, to: csr}
  - {name: c, type: u16, packets: true, from: axi_stream, to: {kernel: holes, port: i, protocol: axi_stream}}
  - {name: d, type: u16, packets: true, uses_empty: true, from: {kernel: holes, port: o, protocol: axi_stream}, to: avalon_st}
  - {name: e, type: u16, packets: true, from: axi_stream, to: {kernel: liar, port: i, protocol: axi_stream}}
  - {name: f, type: u16, packets: true, uses_empty: true, from: {kernel: liar, port: o, protocol: axi_stream, packed: true}, to: avalon_st}
  - {name: g, type: u8, from: avalon_st, to: {kernel: loose, port: i}}
  - {name: h, type: u8, packets: true, check_framing: false, from: {kernel: loose, port: o}, to: avalon_st}
  - {name: i, type: u8, from: avalon_st, to: {kernel: strict, port: i}}
  - {name: j, type: u8, packets: true, from: {kernel: strict, port: o}, to: avalon_st}";

#[test]
fn a_dropped_beat_a_broken_promise_and_a_stray_mark_fail() {
    let flag = |level: u8| format!("sample: {{port: push_o_overflow, expect: {level}}}");
    let clear = |level: u8| format!("drive: {{port: push_o_clear, value: {level}}}");
    let send = |data: &str| {
        format!("send: {{pipe: a, data: [{data}]}}, idle: 50, expect: {{pipe: b, data: [1, 2, 3]}}")
    };
    let (fits, overflows) = (send("1, 2, 3"), send("1, 2, 3, 4, 5"));
    let unpacked =
        "send: {pipe: e, data: [0x1102, 0x2203]}, expect: {pipe: f, data: [0x1100, 0x2203]}";
    let rows = [
        row(&format!("{fits}, {}", flag(0)), &[]),
        row(&overflows, &["pipe `b` overflowed, and dropped 2 beats", "allow: [overflow]"]),
        allowing(
            "overflow",
            row(&format!("{overflows}, {}, {}, idle: 1, {}", flag(1), clear(1), flag(0)), &[]),
        ),
        // The test before left `clear` high.
        allowing("overflow", row(&format!("{overflows}, idle: 5, {}", flag(1)), &[])),
        row(
            "send: {pipe: c, data: [0x1102, 0x2200, 0x3303]}, expect: {pipe: d, data: [0x0311, 0x33], empty: 1, packet: true}",
            &[],
        ),
        row(
            "send: {pipe: e, data: [0x1103, 0x2201]}, expect: {pipe: f, data: [0x1103, 1], empty: 1}",
            &[],
        ),
        row(
            unpacked,
            &["`o_tkeep` of kernel `liar` left out bytes of 1 beat", "`liar_o_malformed`"],
        ),
        row(&format!("{unpacked}, idle: 1, sample: {{port: liar_o_malformed, expect: 1}}"), &[]),
        row("send: {pipe: g, data: [1, 2]}, expect: {pipe: h, data: [1, 2]}", &[]),
        row(
            "send: {pipe: g, data: 1}, expect: {pipe: h, data: 1, packet: true}",
            &["`endofpacket` 1, got 0"],
        ),
        row("send: {pipe: i, data: [1, 2]}, expect: {pipe: j, data: [1, 2]}", &["has not ended"]),
    ];
    check_rows(Project::new().write("k.v", KERNELS), DESIGN, "", &rows);
}
