// Checks a run of a block from AMD's HLS, which may raise ap_ready, ap_done and ap_idle in any cycle.

module _ap_ctrl_hs (
  input  wire clock,
  input  wire resetn,
  input  wire start,
  input  wire done,
  // From a run's start through its done.
  input  wire in_run,
  input  wire ap_start,
  input  wire ap_ready,
  input  wire ap_done,
  input  wire ap_idle,
  // The run's own ap_done, with which its results are valid.
  output wire finishes,

  input  wire holding,
  input  wire unfinished
);

  // What the block has done in the earlier cycles of this run.
  reg was_ready, has_finished;

  wire is_ready = was_ready || ap_ready;
  // An idle block may hold ap_done high, and ap_idle may fall only a cycle after ap_start rises.
  wire is_idle  = !in_run || (!is_ready && (start || ap_idle));

  assign finishes = ap_done && !is_idle && !has_finished;
  wire   is_over  = in_run && is_ready && (has_finished || finishes);

  always @(posedge clock) begin
    if (in_run && ap_ready) was_ready <= 1'b1;
    if (finishes)           has_finished <= 1'b1;
    if (!resetn || is_over) {was_ready, has_finished} <= 0;
  end

  always @* if (!$initstate) begin
    ap_start_is_high_from_the_start_of_a_run_through_ap_ready:
      assert (!in_run || was_ready || ap_start);
    ap_start_is_low_after_ap_ready_and_outside_a_run:
      assert (!ap_start || (in_run && !was_ready));
    a_run_is_done_once_it_has_had_ap_ready_and_ap_done:
      assert (!is_over || done);
    no_run_is_done_early_or_twice_or_by_an_idle_block:
      assert (!done || is_over);

    lemma_a_run_waits_for_ap_ready_or_ap_done:
      assert (in_run && !start ? !(was_ready && has_finished) : !was_ready && !has_finished);
    lemma_the_adapter_follows_the_run:
      assert ({holding, unfinished} == (in_run && !start ? ~{was_ready, has_finished} : 2'b00)
              && (in_run || !start));

    ap_ready_comes_before_ap_done:
      cover (resetn && done && was_ready);
    ap_ready_comes_with_ap_done:
      cover (resetn && done && !was_ready && !has_finished);
    ap_ready_comes_after_ap_done:
      cover (resetn && done && has_finished);
    an_idle_block_holds_ap_done_as_it_is_started:
      cover (resetn && ap_start && !start && ap_done && is_idle);
  end

endmodule
