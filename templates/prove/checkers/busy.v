// Checks the end of a run, for a kernel that may raise and lower busy in any cycle.

module _busy (
  input wire clock,
  input wire resetn,
  input wire start,
  input wire done,
  // From a run's start through its done.
  input wire in_run,
  input wire kernel_start,
  input wire busy,

  input wire running
);

  wire is_past_start = in_run && !start;

  always @* if (!$initstate) begin
    the_kernel_gets_each_start_and_no_other:
      assert (kernel_start == start);
    a_run_ends_in_the_first_cycle_after_its_start_with_busy_low:
      assert (!(is_past_start && !busy) || done);
    no_run_ends_early_and_busy_is_ignored_outside_a_run:
      assert (!done || (is_past_start && !busy));

    lemma_the_adapter_follows_the_run:
      assert (running == is_past_start && (in_run || !start));

    busy_is_high_outside_a_run:
      cover (resetn && busy && !in_run);
    busy_holds_a_run_open:
      cover (resetn && busy && is_past_start);
    busy_ends_a_run:
      cover (resetn && done);
  end

endmodule
