// x^2 + y^2 in two stages, with a clock enable and a bit that travels with the data.
module power #(
    parameter IW = 9,
    localparam OW = 2 * IW
) (
    input  wire                 i_clk, i_reset, i_ce,
    input  wire signed [IW-1:0] i_xval, i_yval,
    input  wire                 i_aux,
    output reg         [OW-1:0] o_power,
    output reg                  o_aux
);
  reg [OW-1:0] xx, yy;
  reg aux;

  always @(posedge i_clk)
    if (i_reset) {o_aux, aux} <= 2'b00;
    else if (i_ce) {o_aux, aux} <= {aux, i_aux};

  always @(posedge i_clk)
    if (i_ce) begin
      xx <= i_xval * i_xval;
      yy <= i_yval * i_yval;
      o_power <= xx + yy;
    end
endmodule
