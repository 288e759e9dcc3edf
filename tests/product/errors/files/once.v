module once (input clock, input resetn, input start, output reg done);
  reg has_run;
  always @(posedge clock) if (start) has_run <= 1'b1;
  always @* if (has_run) done = 1'b0; else done = start;
endmodule
