// Sums the numbers up to n. DONE chooses how `done` behaves: 0 is a pulse, 1 stays high until the
// next start, and 2 stays high for a cycle longer.
module triangle #(
    parameter DONE = 0
) (
    input  wire               clk,
    input  wire               rst,
    input  wire               start,
    input  wire        [ 7:0] n,
    input  wire signed [15:0] bias,
    output wire               done,
    output reg  signed [15:0] sum
);
  reg [7:0] left;
  reg running, ended, held, held_longer;
  assign done = DONE == 0 ? ended : DONE == 1 ? held : held || held_longer;

  always @(posedge clk) begin
    ended <= 1'b0;
    held_longer <= held;
    if (rst) begin
      {running, held, held_longer} <= 3'b000;
    end else if (start) begin
      {running, held, left, sum} <= {2'b10, n, bias};
    end else if (running && left != 0) begin
      {left, sum} <= {left - 8'd1, sum + {8'd0, left}};
    end else if (running) begin
      {running, held, ended} <= 3'b011;
    end
  end
endmodule
