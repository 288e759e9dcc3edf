// Questa and xsim need a timescale in each file. Other tools get none, so the test bench's applies.
`ifdef MODEL_TECH
  `timescale 1ns / 1ps
`elsif XILINX_SIMULATOR
  `timescale 1ns / 1ps
`endif
// verilator lint_save
// verilator lint_off TIMESCALEMOD
`default_nettype none
