module stuck (input wire clock, input wire resetn, input wire start, output wire done);
  reg signed [3:0] few = 0;
  reg [7:0] many = 0, words [0:1];
  always @(posedge clock) begin
    many <= many + few;
    words[0][3:0] <= 0;
  end
  assign done = 0;
endmodule
