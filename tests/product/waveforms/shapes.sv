// One of each kind of name and shape that a waveform must hold.

module counter #(parameter STEP = 1) (input clock, input resetn, output reg [3:0] count);
  always @(posedge clock) count <= resetn ? count + STEP : 0;
endmodule

module shapes (input clock, input resetn, output [3:0] count);
  localparam ONE = 1;
  typedef struct packed {logic [3:0] high; logic low;} pair_t;

  pair_t     pair;
  reg [3:0]  a__b, _hidden, \a.b , \$end , delete;
  reg [99:0] wide;
  reg [4999:0] widest;
  reg [3:0]  grid [1:0][2:3];
  reg        flags [3:1];
  reg [3:0]  around [-1:1];
  reg [3:0]  largest [0:1023];
  reg [3:0]  too_large [0:1024];
  reg [3:0]  too_large_grid [0:63][0:63];
  wire [3:0] floating;

  counter \first+ (clock, resetn, count);

  for (genvar n = 1; n < 3; n++) begin : stage
    wire [3:0] tap;
    counter #(n + ONE) inner (clock, resetn, tap);
  end

  always @(posedge clock) begin : named
    reg [3:0] inverse;
    inverse = ~count;
    pair <= {count, 1'b1};
    {a__b, _hidden, \a.b , \$end , delete} <= {{4{count}}, inverse};
    wide <= {count, 96'd1};
    widest <= {count, 4996'd0};
    grid[1][2] <= count;
    flags[3] <= count[0];
    around[-1] <= count;
    largest[1023] <= count;
    too_large[1024] <= count;
    too_large_grid[1][1] <= count;
  end
endmodule
