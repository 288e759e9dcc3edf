`include `HEADER

package k_pkg;
  typedef enum logic [1:0] {SLOW, FAST = 2} speed_e;
endpackage

module k #(
    parameter k_pkg::speed_e SPEED = k_pkg::SLOW,
    parameter MODE = "FALSE",
    parameter NAME = "",
    parameter real GAIN = 0.0,
    parameter OFFSET = 0,
    parameter [39:0] WIDE = 0,
    parameter string TABLE = ""
) (
    input wire clock,
    inout wire pad,
    input wire take,
    output wire [63:0] value
);
  reg [7:0] entries[2];
  initial $readmemh(TABLE, entries);
  wire [7:0] scaled = 8'($rtoi(GAIN * 10) + OFFSET);
  // Longer than the loops that Verilator unrolls by default.
  reg [7:0] delayed[100] = '{default: 0};
  always @(posedge clock) begin
    delayed[0] <= scaled;
    for (int i = 1; i < 100; i++) delayed[i] <= delayed[i-1];
  end
  wire is_set = NAME == "a \"b\"" && SPEED == k_pkg::FAST;
  assign pad = take ? 1'b1 : 1'bz;
  assign value = {is_set ? entries[1] : 8'h0, delayed[99], 8'(`ANSWER), WIDE};
endmodule
