`include "width.vh"
