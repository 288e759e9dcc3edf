// Checks the Avalon-MM agent, for any host that does not read and write in the same cycle.

module _avalon_mm (
  input  wire clock,
  input  wire resetn,
  // A board's software reset is in progress, or a RAM is being cleared after reset.
  input  wire is_paused,
  input  wire read,
  input  wire write,
  input  wire waitrequest,
  input  wire readdatavalid,
  output wire reads,
  output wire writes,
  // A read was accepted in the previous cycle.
  input  wire reading
);

  assign reads  = read && !waitrequest;
  assign writes = write && !waitrequest;

  reg is_due;
  always @(posedge clock) is_due <= resetn && reading;

  always @* if (!$initstate) begin
    the_host_gives_one_command_at_a_time:
      assume (!(read && write));

    no_command_is_taken_during_a_reset:
      assert (waitrequest || (resetn && !is_paused));
    no_command_waits_outside_a_reset:
      assert (!waitrequest || !resetn || is_paused);
    every_read_is_answered_two_cycles_later:
      assert (!is_due || readdatavalid);
    only_a_read_is_answered:
      assert (is_due || !readdatavalid);

    a_write_follows_a_read:
      cover (readdatavalid && writes);
  end

endmodule
