// Sends arg_a + arg_b into the pipe sum, once a run.

`default_nettype none

module adder (
  input  wire        clock,
  input  wire        resetn,

  input  wire        start,
  output wire        done,
  input  wire [31:0] arg_a,
  input  wire [31:0] arg_b,

  output wire [31:0] sum_data,
  output wire        sum_valid,
  input  wire        sum_ready
);

  reg [31:0] sum_data_q;
  reg        sum_valid_q;

  always @(posedge clock) begin
    if (start) sum_data_q <= arg_a + arg_b;
  end

  always @(posedge clock) begin
    if (!resetn || done) sum_valid_q <= 1'b0;
    else if (start)      sum_valid_q <= 1'b1;
  end

  assign sum_data  = sum_data_q;
  assign sum_valid = sum_valid_q;
  assign done      = sum_valid_q && sum_ready;

endmodule

`default_nettype wire
