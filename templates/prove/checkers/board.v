// Checks a board's software reset. _register checks its segment.

module _board (
  input  wire clock,
  input  wire resetn,
  input  wire is_written,
  input  wire soft_resetn,
  input  wire inner_resetn,
  output wire is_paused,

  // From inside the shell, for the lemma.
  input  wire reset_began
);

  reg [1:0] cycles_left;

  always @(posedge clock) begin
    if (is_paused)  cycles_left <= cycles_left - 1'b1;
    if (is_written) cycles_left <= 2;
    if (!resetn)    cycles_left <= 0;
  end

  assign is_paused = cycles_left != 0;

  always @* if (!$initstate) begin
    a_software_reset_lasts_the_two_cycles_after_its_write:
      assert (soft_resetn == !is_paused);
    both_resets_reach_the_kernels_and_pipes_in_the_same_cycle:
      assert (inner_resetn == (resetn && !is_paused));

    lemma_the_software_reset_counts_down:
      assert (cycles_left <= 2 && reset_began == (cycles_left == 2));

    a_software_reset_ends:
      cover (cycles_left == 1);
  end

endmodule
