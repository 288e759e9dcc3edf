// Follows a read into its second cycle, in which it takes its word from the register map.

module _read #(
  parameter WORD_BYTES = 8
) (
  input  wire                  clock,
  input  wire                  resetn,
  input  wire                  reads,
  input  wire                  in_window,
  input  wire [63:0]           port_word,
  input  wire [63:0]           word,
  input  wire [WORD_BYTES-1:0] lanes,
  output reg                   reading,
  output reg                   read_in_window,
  output reg  [63:0]           read_port_word,
  output reg  [63:0]           read_word,
  output reg  [WORD_BYTES-1:0] read_lanes
);

  always @(posedge clock) begin
    reading <= resetn && reads;
    {read_in_window, read_port_word, read_word, read_lanes} <= {in_window, port_word, word, lanes};
  end

endmodule
