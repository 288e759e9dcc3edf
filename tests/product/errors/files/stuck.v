module stuck (input wire clock, input wire resetn, input wire start, output wire done);
  assign done = 0;
endmodule
