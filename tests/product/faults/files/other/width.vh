`define WIDTH 9
