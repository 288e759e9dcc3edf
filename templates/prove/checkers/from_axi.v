// Gives the Avalon-ST packet signals that an entering AXI4-Stream should turn into.

module _from_axi #(
  parameter BYTES = 2,
  parameter EMPTY_BITS = 1,
  // After a repacker, tkeep has a gap only while no beat is valid, as that module's proof shows.
  parameter IS_REPACKED = 0
) (
  input  wire                  clock,
  input  wire                  resetn,
  input  wire                  moves,
  input  wire                  tlast,
  input  wire [BYTES-1:0]      tkeep,
  // The shell's `empty`, which is used where the rules below leave the value open.
  input  wire [EMPTY_BITS-1:0] actual_empty,
  output reg                   startofpacket,
  output wire                  is_packed,
  output wire [EMPTY_BITS-1:0] empty
);

  always @(posedge clock) begin
    if (moves)   startofpacket <= tlast;
    if (!resetn) startofpacket <= 1'b1;
  end

  assign is_packed = tlast ? tkeep != 0 && (tkeep >> 1 | tkeep) == tkeep : &tkeep;

  // The solver may guess any number, so it also tries the right one.
  (* anyseq *) wire [EMPTY_BITS-1:0] guess;
  wire [BYTES-1:0] kept = {BYTES{1'b1}} >> guess;

  // A beat that is not packed passes whole.
  wire is_whole = !tlast || (!is_packed && !IS_REPACKED);
  assign empty = is_whole ? 1'b0 : is_packed && tkeep == kept ? guess : actual_empty;

endmodule
