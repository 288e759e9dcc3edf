// Sends the greatest common divisor of arg_a and arg_b into the pipe divisor, once a run. This is
// the binary method, which needs only shifts and subtractions.

`default_nettype none

module gcd (
  input  wire        clock,
  input  wire        resetn,

  input  wire        start,
  output wire        done,
  input  wire [31:0] arg_a,
  input  wire [31:0] arg_b,

  output wire [31:0] divisor_data,
  output wire        divisor_valid,
  input  wire        divisor_ready
);

  reg        running_q;
  reg [31:0] a_q;
  reg [31:0] b_q;
  reg [4:0]  shared_twos_q;

  wire found = a_q == 32'd0 || b_q == 32'd0;

  assign divisor_data  = (a_q | b_q) << shared_twos_q;
  assign divisor_valid = running_q && found;
  assign done          = divisor_valid && divisor_ready;

  always @(posedge clock) begin
    if (!resetn || done) running_q <= 1'b0;
    else if (start)      running_q <= 1'b1;
  end

  always @(posedge clock) begin
    if (start) begin
      a_q           <= arg_a;
      b_q           <= arg_b;
      shared_twos_q <= 5'd0;
    end else if (!found) begin
      if (!a_q[0]) a_q <= a_q >> 1;
      if (!b_q[0]) b_q <= b_q >> 1;
      if (!a_q[0] && !b_q[0]) shared_twos_q <= shared_twos_q + 5'd1;
      if (a_q[0] && b_q[0]) begin
        if (a_q > b_q) a_q <= a_q - b_q;
        else           b_q <= b_q - a_q;
      end
    end
  end

endmodule

`default_nettype wire
