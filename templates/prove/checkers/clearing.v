// Follows the pause after reset in which the read-back RAM is cleared.

module _clearing #(
  parameter SLOT_BITS = 4
) (
  input  wire               clock,
  input  wire               resetn,
  output wire               is_paused,

  input  wire [SLOT_BITS:0] sweep
);

  localparam SLOTS = 1 << SLOT_BITS;

  reg [SLOT_BITS:0] cycles;

  always @(posedge clock) begin
    if (is_paused) cycles <= cycles + 1'b1;
    if (!resetn)   cycles <= 0;
  end

  assign is_paused = cycles <= SLOTS;

  always @* if (!$initstate) begin
    lemma_the_sweep_clears_a_slot_a_cycle:
      assert (sweep == (is_paused ? cycles : SLOTS));
  end

endmodule
