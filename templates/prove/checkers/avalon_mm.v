// The Avalon-MM agent, against any host at all.

module _avalon_mm (
  input  wire clock,
  input  wire resetn,
  // A board's software reset is under way.
  input  wire is_paused,
  input  wire read,
  input  wire write,
  input  wire waitrequest,
  input  wire readdatavalid,
  output wire reads,
  output wire writes
);

  assign reads  = read && !waitrequest;
  assign writes = write && !waitrequest;

  reg has_read;
  always @(posedge clock) has_read <= resetn && reads;

  always @* if (!$initstate) begin
    no_command_is_taken_during_a_reset:       assert (waitrequest || (resetn && !is_paused));
    no_command_waits_outside_a_reset:         assert (!waitrequest || !resetn || is_paused);
    every_read_is_answered_in_the_next_cycle: assert (!has_read || readdatavalid);
    only_a_read_is_answered:                  assert (has_read || !readdatavalid);

    a_write_follows_a_read: cover (readdatavalid && writes);
  end

endmodule
