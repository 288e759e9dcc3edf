// Checks a register that holds an argument, a work size, a global, a segment or a pipe's data.

module _register #(
  parameter WORD_BYTES = 8,
  parameter [63:0] ADDRESS = 0,
  parameter BITS = 8,
  parameter [BITS-1:0] AFTER_RESET = 0,
  // The bits that the host can write.
  parameter [BITS-1:0] WRITABLE = 0
) (
  input  wire                    clock,
  input  wire                    resetn,
  input  wire                    writes,
  input  wire [63:0]             word,
  input  wire [8*WORD_BYTES-1:0] data,
  input  wire [WORD_BYTES-1:0]   lanes,
  // From the kernel or the pipe.
  input  wire                    loads,
  input  wire [BITS-1:0]         load,
  input  wire [BITS-1:0]         value,
  // The bits that this cycle's write enables, writable or not, and its data for them.
  output wire [BITS-1:0]         addressed,
  output wire [BITS-1:0]         given,
  // What a read gives, and the part of that in the word at this address.
  input  wire [BITS-1:0]         visible,
  input  wire [63:0]             shown_word,
  output reg  [8*WORD_BYTES-1:0] shown
);

  localparam BYTES = (BITS + 7) / 8;
  localparam LANE  = ADDRESS % WORD_BYTES;
  localparam WORDS = (LANE + BYTES + WORD_BYTES - 1) / WORD_BYTES;

  // The words that it touches, side by side.
  wire [8*WORD_BYTES*WORDS-1:0] in_place = visible << 8 * LANE;
  wire [8*WORD_BYTES*WORDS-1:0] offered  = {WORDS{data}};
  reg  [8*WORD_BYTES*WORDS-1:0] enabled;
  reg  [8*WORD_BYTES-1:0]       lane_bits;

  integer n;
  always @* begin
    for (n = 0; n < WORD_BYTES; n = n + 1) lane_bits[8*n +: 8] = {8{writes && lanes[n]}};
    shown = 0;
    for (n = 0; n < WORDS; n = n + 1) begin
      enabled[8*WORD_BYTES*n +: 8*WORD_BYTES] = word == ADDRESS / WORD_BYTES + n ? lane_bits : 1'b0;
      if (shown_word == ADDRESS / WORD_BYTES + n) shown = in_place[8*WORD_BYTES*n +: 8*WORD_BYTES];
    end
  end

  assign addressed = enabled[8*LANE +: BITS];
  assign given     = offered[8*LANE +: BITS];

  wire [BITS-1:0] written = addressed & WRITABLE;

  reg [BITS-1:0] expected;
  reg            was_reset, was_written;

  always @(posedge clock) begin
    expected    <= (written & given) | (~written & (loads ? load : value));
    was_reset   <= !resetn;
    was_written <= written != 0 || loads;
  end

  always @* if (!$initstate) begin
    reset_gives_a_register_its_first_value:
      assert (!was_reset || value == AFTER_RESET);
    a_register_changes_exactly_as_it_is_written:
      assert (was_reset || value == expected);

    if (WRITABLE != 0) begin
      a_register_is_written:
        cover (!was_reset && was_written && value != AFTER_RESET);
    end
  end

endmodule
