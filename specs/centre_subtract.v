// Takes a mean, and then subtracts it from each of sixteen samples.

`default_nettype none

module centre_subtract (
  input  wire       clock,
  input  wire       resetn,

  input  wire [7:0] delayed_data,
  input  wire       delayed_valid,
  output wire       delayed_ready,

  input  wire [7:0] means_data,
  input  wire       means_valid,
  output wire       means_ready,

  output wire [8:0] centred_data,
  output wire       centred_valid,
  input  wire       centred_ready
);

  reg [4:0] left_q;
  reg [7:0] mean_q;

  assign means_ready = left_q == 5'd0;

  assign centred_data  = {1'b0, delayed_data} - {1'b0, mean_q};
  assign centred_valid = delayed_valid && !means_ready;
  assign delayed_ready = centred_ready && !means_ready;

  always @(posedge clock) begin
    if (means_ready) mean_q <= means_data;

    if (!resetn)                             left_q <= 5'd0;
    else if (means_valid && means_ready)     left_q <= 5'd16;
    else if (centred_valid && centred_ready) left_q <= left_q - 5'd1;
  end

endmodule

`default_nettype wire
