// Modules whose ports decide what their shell has. Only the shells are tested, so they do little.

module marked (
  input  wire       clock,
  input  wire       resetn,
  input  wire       start,
  output wire       done,
  output reg  [3:0] result_r,
  output wire       result_r_valid
);
  assign done           = start;
  assign result_r_valid = start;

  always @(posedge clock) result_r <= resetn ? result_r + 4'd1 : 4'd0;
endmodule

module invert (
  input  wire [3:0] a,
  output wire [3:0] y
);
  assign y = ~a;
endmodule
