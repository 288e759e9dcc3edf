// What the packet marks of an entering AXI4-Stream mean on Avalon-ST.

module _from_axi #(
  parameter BYTES = 2,
  parameter EMPTY_BITS = 1
) (
  input  wire                  clock,
  input  wire                  resetn,
  input  wire                  moves,
  input  wire                  tlast,
  input  wire [BYTES-1:0]      tkeep,
  // The shell's `empty`, which may be anything if tkeep has a gap.
  input  wire [EMPTY_BITS-1:0] actual_empty,
  output reg                   startofpacket,
  output wire [EMPTY_BITS-1:0] empty
);

  always @(posedge clock) begin
    if (moves)   startofpacket <= tlast;
    if (!resetn) startofpacket <= 1'b1;
  end

  // The solver may guess any number, so it also tries the right one.
  (* anyseq *) wire [EMPTY_BITS-1:0] guess;
  wire [BYTES-1:0] kept = {BYTES{1'b1}} >> guess;

  assign empty = !tlast ? 1'b0 : tkeep == kept && kept[0] ? guess : actual_empty;

endmodule
