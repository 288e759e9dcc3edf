module pass (
  input wire clk, input wire resetn, input wire start, output wire dome,
  input wire [7:0] limit, input wire [6:0] arg_gain, input wire extra
);
endmodule

module t_shell_fifo;
endmodule
