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

  reg        running;
  reg [31:0] a;
  reg [31:0] b;
  reg [4:0]  shared_twos;

  wire found = a == 32'd0 || b == 32'd0;

  assign divisor_data  = (a | b) << shared_twos;
  assign divisor_valid = running && found;
  assign done          = divisor_valid && divisor_ready;

  always @(posedge clock) begin
    if (!resetn || done) running <= 1'b0;
    else if (start)      running <= 1'b1;
  end

  always @(posedge clock) begin
    if (start) begin
      a           <= arg_a;
      b           <= arg_b;
      shared_twos <= 5'd0;
    end else if (!found) begin
      if (!a[0]) a <= a >> 1;
      if (!b[0]) b <= b >> 1;
      if (!a[0] && !b[0]) shared_twos <= shared_twos + 5'd1;
      if (a[0] && b[0]) begin
        if (a > b) a <= a - b;
        else       b <= b - a;
      end
    end
  end

endmodule

`default_nettype wire
