// Sends arg_length rising values from arg_first on, once a run.

`default_nettype none

module ramp (
  input  wire        clock,
  input  wire        resetn,

  input  wire        start,
  output wire        done,
  input  wire [15:0] arg_first,
  input  wire [7:0]  arg_length,

  output wire [15:0] out_data,
  output wire        out_valid,
  input  wire        out_ready
);

  reg       running_q;
  reg [7:0] sent_q;

  assign out_data  = arg_first + {8'd0, sent_q};
  assign out_valid = running_q && sent_q != arg_length;
  assign done      = running_q && sent_q == arg_length;

  always @(posedge clock) begin
    if (!resetn || done) running_q <= 1'b0;
    else if (start)      running_q <= 1'b1;
  end

  always @(posedge clock) begin
    if (start)                       sent_q <= 8'd0;
    else if (out_valid && out_ready) sent_q <= sent_q + 8'd1;
  end

endmodule

`default_nettype wire
