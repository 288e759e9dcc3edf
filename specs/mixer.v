// Mixes a stereo sample down to mono. It has no clock.
module mixer (
  input  wire signed [15:0] left,
  input  wire signed [15:0] right,
  input  wire signed [7:0]  left_gain,   // 6 bits after the point
  input  wire signed [7:0]  right_gain,
  input  wire        [1:0]  mode,        // 0: mute, 1: sum, 2: difference
  output wire signed [15:0] level,
  output wire               clipped
);
  wire signed [24:0] scaled_left  = left * left_gain;
  wire signed [24:0] scaled_right = right * right_gain;
  wire signed [24:0] mixed        = mode == 2'd1 ? scaled_left + scaled_right
                                  : mode == 2'd2 ? scaled_left - scaled_right
                                  : 25'sd0;
  wire signed [24:0] whole        = mixed >>> 6;

  assign clipped = whole[24:15] != {10{whole[24]}};
  assign level   = clipped ? {whole[24], {15{!whole[24]}}} : whole[15:0];
endmodule
