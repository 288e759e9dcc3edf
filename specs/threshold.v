// Clips each pixel of one packet to arg_limit. The run ends with the packet.

`default_nettype none

module threshold (
  input  wire       clock,
  input  wire       resetn,

  input  wire       start,
  output wire       done,
  input  wire [7:0] arg_limit,

  input  wire [7:0] pixels_data,
  input  wire       pixels_valid,
  output wire       pixels_ready,
  input  wire       pixels_startofpacket,
  input  wire       pixels_endofpacket,

  output wire [7:0] clipped_data,
  output wire       clipped_valid,
  input  wire       clipped_ready,
  output wire       clipped_startofpacket,
  output wire       clipped_endofpacket
);

  // Pixels wait in their pipe until a run starts, because arg_limit is stable only during one.
  reg running_q;

  always @(posedge clock) begin
    if (!resetn || done) running_q <= 1'b0;
    else if (start)      running_q <= 1'b1;
  end

  assign pixels_ready  = running_q && clipped_ready;
  assign clipped_valid = running_q && pixels_valid;

  assign clipped_data          = pixels_data > arg_limit ? arg_limit : pixels_data;
  assign clipped_startofpacket = pixels_startofpacket;
  assign clipped_endofpacket   = pixels_endofpacket;

  assign done = clipped_valid && clipped_ready && clipped_endofpacket;

endmodule

`default_nettype wire
