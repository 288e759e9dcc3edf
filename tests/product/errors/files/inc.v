module inc (
  input wire clock, input wire resetn, input wire enable, input wire item_valid,
  input wire [7:0] x_data, output reg [7:0] y_data
);
  always @(posedge clock) if (enable) y_data <= x_data + 8'd1;
endmodule
