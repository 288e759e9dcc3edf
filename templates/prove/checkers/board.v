// A board's software reset. Its segment is a register like any other.

module _board (
  input  wire       clock,
  input  wire       resetn,
  input  wire       is_written,
  input  wire       soft_resetn,
  output wire       is_paused,

  input  wire [1:0] resetting
);

  reg [1:0] cycles_left;

  always @(posedge clock) begin
    if (is_paused)  cycles_left <= cycles_left - 1'b1;
    if (is_written) cycles_left <= 2;
    if (!resetn)    cycles_left <= 0;
  end

  assign is_paused = cycles_left != 0;

  always @* if (!$initstate) begin
    a_software_reset_lasts_the_two_cycles_after_its_write: assert (soft_resetn == (resetn && !is_paused));

    lemma_the_software_reset_counts_down: assert (cycles_left <= 2 && resetting == {cycles_left == 2, is_paused});

    a_software_reset_ends: cover (cycles_left == 1);
  end

endmodule
