// Sends arg_a + arg_b into the pipe sum, once a run.

`default_nettype none

module adder (
  input  wire        clock,
  input  wire        resetn,

  input  wire        start,
  output wire        done,
  input  wire [31:0] arg_a,
  input  wire [31:0] arg_b,

  output reg  [31:0] sum_data,
  output reg         sum_valid,
  input  wire        sum_ready
);

  always @(posedge clock) begin
    if (start) sum_data <= arg_a + arg_b;
  end

  always @(posedge clock) begin
    if (!resetn || done) sum_valid <= 1'b0;
    else if (start)      sum_valid <= 1'b1;
  end

  assign done = sum_valid && sum_ready;

endmodule

`default_nettype wire
