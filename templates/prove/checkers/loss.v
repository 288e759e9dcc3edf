// Checks the overflow or underflow flag of a stream with no backpressure.

module _loss #(
  // A leaving stream counts no gap before its first beat.
  parameter AWAITS_FIRST_BEAT = 0
) (
  input wire clock,
  input wire resetn,
  input wire is_due,
  input wire moves,
  input wire clear,
  input wire flag,

  input wire has_started
);

  reg has_moved, is_unseen;

  always @(posedge clock) begin
    if (moves) has_moved <= 1'b1;
    if (clear) is_unseen <= 1'b0;
    if (is_due && !moves && (has_moved || !AWAITS_FIRST_BEAT)) is_unseen <= 1'b1;
    if (!resetn) {has_moved, is_unseen} <= 0;
  end

  always @* if (!$initstate) begin
    every_loss_raises_the_flag_until_it_is_cleared:
      assert (!is_unseen || flag);
    only_a_loss_raises_the_flag:
      assert (is_unseen || !flag);
    if (AWAITS_FIRST_BEAT) begin
      lemma_the_stream_starts_with_its_first_beat:
        assert (has_started == has_moved);
    end

    a_beat_moves_with_no_loss:
      cover (has_moved && !flag);
  end

endmodule
