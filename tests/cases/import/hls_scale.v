// With the ports that an HLS tool would give this function:
//
//   int scale(stream<short> &in, stream<int> &out, short gain, char n, short *last)
//
// It returns the sum of its outputs.
module hls_scale (
    ap_clk, ap_rst_n, ap_start, ap_done, ap_idle, ap_ready,
    in_r_TDATA, in_r_TVALID, in_r_TREADY, out_V_din, out_V_full_n, out_V_write,
    gain, n, last, last_ap_vld, ap_return
);
  parameter ap_ST_idle = 2'd0, ap_ST_loop = 2'd1, ap_ST_end = 2'd2;

  input ap_clk;
  input ap_rst_n;
  input ap_start;
  output ap_done;
  output ap_idle;
  output ap_ready;
  input [15:0] in_r_TDATA;
  input in_r_TVALID;
  output in_r_TREADY;
  output [31:0] out_V_din;
  input out_V_full_n;
  output out_V_write;
  input [15:0] gain;
  input [7:0] n;
  output [15:0] last;
  output last_ap_vld;
  output [31:0] ap_return;

  reg ap_rst_n_inv;
  reg [1:0] ap_CS_fsm;
  reg [7:0] i;
  reg [31:0] sum;
  wire is_looping = ap_CS_fsm == ap_ST_loop && i != n;

  always @(*) ap_rst_n_inv = ~ap_rst_n;

  assign in_r_TREADY = is_looping && out_V_full_n;
  assign out_V_write = in_r_TREADY && in_r_TVALID;
  assign out_V_din = in_r_TDATA * gain;
  assign last = in_r_TDATA;
  assign last_ap_vld = out_V_write;
  assign ap_done = ap_CS_fsm == ap_ST_end;
  assign ap_ready = ap_done;
  assign ap_idle = ap_CS_fsm == ap_ST_idle && !ap_start;
  assign ap_return = sum;

  always @(posedge ap_clk) begin
    if (ap_rst_n_inv == 1'b1) ap_CS_fsm <= ap_ST_idle;
    else if (ap_CS_fsm == ap_ST_idle) ap_CS_fsm <= ap_start ? ap_ST_loop : ap_ST_idle;
    else if (ap_CS_fsm == ap_ST_loop) ap_CS_fsm <= is_looping ? ap_ST_loop : ap_ST_end;
    else ap_CS_fsm <= ap_ST_idle;
  end

  always @(posedge ap_clk) begin
    if (ap_CS_fsm == ap_ST_idle) {i, sum} <= 40'd0;
    else if (out_V_write) {i, sum} <= {i + 8'd1, sum + out_V_din};
  end
endmodule
