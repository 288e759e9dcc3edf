
  input  wire             clock,
  input  wire             resetn,

  // The beats that enter. A beat moves in a cycle in which valid and ready are both high.
  input  wire [WIDTH-1:0] in_data,
  input  wire             in_valid,
  output wire             in_ready,

  // The beats that leave.
  output wire [WIDTH-1:0] out_data,
  output wire             out_valid,
  input  wire             out_ready
