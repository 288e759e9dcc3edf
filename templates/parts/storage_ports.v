
  input  wire             clock,
  input  wire             resetn,

  input  wire [WIDTH-1:0] in_data,
  input  wire             in_valid,
  output {{ in_ready_net }}             in_ready,

  output {{ out_data_net }} [WIDTH-1:0] out_data,
  output reg              out_valid,
  input  wire             out_ready
