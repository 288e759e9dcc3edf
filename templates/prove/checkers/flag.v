// Checks the flag of a pipe's csr end, which is set while a beat waits in its register.

module _flag #(
  parameter IS_ENTERING = 1,
  // At a leaving end, a stored beat replaces the one that the host takes, in the same cycle.
  parameter FOLLOWS_AT_ONCE = 0
) (
  input wire clock,
  input wire resetn,
  // The host writes 1.
  input wire is_written,
  input wire valid,
  input wire ready,
  input wire waiting
);

  reg should_wait;

  always @(posedge clock) begin
    if (IS_ENTERING ? valid && ready : is_written) should_wait <= 1'b0;
    if (IS_ENTERING ? is_written : valid && ready) should_wait <= 1'b1;
    if (!resetn) should_wait <= 1'b0;
  end

  wire has_room = resetn && (!should_wait || (FOLLOWS_AT_ONCE && is_written));

  always @* if (!$initstate) begin
    a_beat_waits_in_its_register_until_it_is_taken_once:
      assert (waiting == should_wait);
    if (!IS_ENTERING) begin
      the_register_takes_a_beat_exactly_when_it_has_room:
        assert (ready == has_room);
    end

    a_waiting_beat_is_taken:
      cover (should_wait && (IS_ENTERING ? ready : is_written));
  end

endmodule
