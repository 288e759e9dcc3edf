`include `HEADER

module k #(
    parameter NAME = "",
    parameter real GAIN = 0.0,
    parameter OFFSET = 0,
    parameter [39:0] WIDE = 0,
    parameter string TABLE = ""
) (
    inout wire pad,
    input wire take,
    output wire [63:0] value
);
  reg [7:0] entries[2];
  initial $readmemh(TABLE, entries);
  wire [7:0] scaled = 8'($rtoi(GAIN * 10) + OFFSET);
  assign pad = take ? 1'b1 : 1'bz;
  assign value = {NAME == "a \"b\"" ? entries[1] : 8'h0, scaled, 8'(`ANSWER), WIDE};
endmodule
