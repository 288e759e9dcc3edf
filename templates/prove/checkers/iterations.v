// Checks a cluster's run of a given number of items.

module _iterations #(
  parameter COUNT_BITS = 8,
  parameter IS_SIGNED = 0
) (
  input  wire                  clock,
  input  wire                  resetn,
  input  wire                  start,
  input  wire                  done,
  // From a run's start through its done, as its control has it.
  input  wire                  is_started,
  input  wire [COUNT_BITS-1:0] count,
  input  wire                  enters,
  input  wire [15:0]           items,
  output wire                  is_wanted,

  input  wire                  running,
  input  wire                  wanted,
  input  wire [COUNT_BITS-1:0] remaining
);

  reg [COUNT_BITS-1:0] to_enter;
  reg                  in_run;

  assign is_wanted = to_enter != 0;

  always @(posedge clock) begin
    if (enters) to_enter <= to_enter - 1'b1;
    if (done)   in_run <= 1'b0;
    if (start) begin
      to_enter <= IS_SIGNED && count[COUNT_BITS-1] ? 1'b0 : count;
      in_run   <= 1'b1;
    end
    if (!resetn) {to_enter, in_run} <= 0;
  end

  always @* if (!$initstate) begin
    a_run_is_done_exactly_when_its_last_item_has_left:
      assert (done == (in_run && !is_wanted && items == 0));

    lemma_the_items_of_a_run_are_counted:
      assert (running == in_run && wanted == is_wanted && (!is_wanted || remaining == to_enter));
    lemma_the_items_are_those_of_the_run_that_was_started:
      assert (in_run == (is_started && !start) && (is_started || !start));

    a_run_of_items_is_done:
      cover (done);
  end

endmodule
