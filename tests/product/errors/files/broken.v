module broken (input wire clock, input wire resetn);
  assign = 1;
endmodule
