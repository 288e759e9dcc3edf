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
  output reg  signed [21:0] filtered_data
);

  // The history moves only with a real item, so a gap in the input does not show in the output.
  reg signed [11:0] x0, x1, x2, x3;

  always @(posedge clock) begin
    if (!resetn)                   {x0, x1, x2, x3} <= 48'd0;
    else if (enable && item_valid) {x0, x1, x2, x3} <= {samples_data, x0, x1, x2};
  end

  // The later stages need no valid bit and no reset: the shell knows which results count.
  reg signed [21:0] p0, p1, p2, p3;

  always @(posedge clock) begin
    if (enable) begin
      p0 <= x0 * arg_tap0;
      p1 <= x1 * arg_tap1;
      p2 <= x2 * arg_tap2;
      p3 <= x3 * arg_tap3;
      filtered_data <= p0 + p1 + p2 + p3;
    end
  end

  // The shell counts the items.
  wire unused_count = &{1'b0, arg_count};

endmodule

`default_nettype wire
