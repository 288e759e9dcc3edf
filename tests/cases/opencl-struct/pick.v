module pick (
  input  wire        clock, resetn, start,
  output wire        done,
  input  wire [7:0]  arg_skip,
  input  wire [36:0] arg_setup,
  output wire [11:0] result_gain,
  output wire [63:0] fields_data,
  output reg         fields_valid,
  input  wire        fields_ready
);

  always @(posedge clock) fields_valid <= resetn && (start || fields_valid && !fields_ready);

  assign done        = fields_valid && fields_ready;
  assign result_gain = arg_setup[15:4];
  assign fields_data = {9'd0, arg_setup[36:30], 9'd0, arg_setup[22:16], 4'd0, arg_setup[15:4],
                        14'd0, arg_setup[1:0]};

endmodule
