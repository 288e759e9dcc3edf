module core #(parameter WIDTH = 8) (
  input  wire             clk,
  input  wire             go,
  input  wire [WIDTH-1:0] a,
  output wire             idle,
  output wire [WIDTH-1:0] y
);
  localparam DEPTH = 2;
endmodule

module gate(input wire [7:0] a, output wire [7:0] y);
endmodule
