// Checks the sticky flag of an AXI4-Stream that must be packed.

module _malformed (
  input wire clock,
  input wire resetn,
  input wire moves,
  input wire is_packed,
  input wire clear,
  input wire flag
);

  reg is_unseen;

  always @(posedge clock) begin
    if (clear) is_unseen <= 1'b0;
    if (moves && !is_packed) is_unseen <= 1'b1;
    if (!resetn) is_unseen <= 1'b0;
  end

  always @* if (!$initstate) begin
    every_malformed_beat_raises_the_flag_until_it_is_cleared:
      assert (!is_unseen || flag);
    only_a_malformed_beat_raises_the_flag:
      assert (is_unseen || !flag);

    a_malformed_beat_is_flagged:
      cover (flag);
  end

endmodule
