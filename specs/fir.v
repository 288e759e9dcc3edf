// A four-tap FIR filter, as a cluster: only arithmetic, and no handshake.
// It has three registers from input to output, so the spec says latency: 3.

`default_nettype none

module fir (
  input  wire               clock,
  input  wire               resetn,

  input  wire               enable,
  input  wire               item_valid,

  input  wire        [15:0] arg_count,
  input  wire signed [7:0]  arg_tap0,
  input  wire signed [7:0]  arg_tap1,
  input  wire signed [7:0]  arg_tap2,
  input  wire signed [7:0]  arg_tap3,

  input  wire signed [11:0] samples_data,
  output wire signed [21:0] filtered_data
);

  // The history moves only with a real item, so a gap in the input does not show in the output.
  reg signed [11:0] x0_q, x1_q, x2_q, x3_q;

  always @(posedge clock) begin
    if (!resetn)                   {x0_q, x1_q, x2_q, x3_q} <= 48'd0;
    else if (enable && item_valid) {x0_q, x1_q, x2_q, x3_q} <= {samples_data, x0_q, x1_q, x2_q};
  end

  // The later stages need no valid bit and no reset: the shell knows which results count.
  reg signed [21:0] p0_q, p1_q, p2_q, p3_q;
  reg signed [21:0] filtered_data_q;

  always @(posedge clock) begin
    if (enable) begin
      p0_q <= x0_q * arg_tap0;
      p1_q <= x1_q * arg_tap1;
      p2_q <= x2_q * arg_tap2;
      p3_q <= x3_q * arg_tap3;
      filtered_data_q <= p0_q + p1_q + p2_q + p3_q;
    end
  end

  assign filtered_data = filtered_data_q;

  // The shell counts the items.
  wire unused_count = &{1'b0, arg_count};

endmodule

`default_nettype wire
