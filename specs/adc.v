// Turns an ADC's code into millivolts above a zero point. It is a cluster of latency 2.

`default_nettype none

module adc (
  input  wire               clock,
  input  wire               resetn,

  input  wire               enable,
  input  wire               item_valid,

  input  wire        [11:0] global_zero,

  input  wire        [11:0] codes_data,
  output wire signed [15:0] millivolts_data
);

  // 4096 codes span 2500 mV.
  localparam signed [12:0] FULL_SCALE = 13'sd2500;

  reg signed [12:0] centred_q;
  reg signed [27:0] scaled_q;

  always @(posedge clock) begin
    if (enable) begin
      centred_q <= {1'b0, codes_data} - {1'b0, global_zero};
      scaled_q  <= centred_q * FULL_SCALE;
    end
  end

  assign millivolts_data = scaled_q[27:12];

  // It keeps nothing from one item to the next.
  wire unused = &{1'b0, resetn, item_valid, scaled_q[11:0]};

endmodule

`default_nettype wire
