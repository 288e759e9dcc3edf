// Checks a cluster's items, from its input pipes to its output pipes.

module _cluster #(
  parameter LATENCY = 1,
  // The capacity of the exit FIFO. With 0 there is none, and backpressure stalls the kernel.
  parameter SLOTS = 0,
  parameter INPUTS = 1,
  parameter OUTPUTS = 1,
  parameter COUNT_BITS = $clog2(SLOTS + 2)
) (
  input  wire                  clock,
  input  wire                  resetn,
  input  wire                  is_wanted,
  input  wire                  enable,
  input  wire                  item_valid,
  input  wire [INPUTS-1:0]     in_valid,
  input  wire [INPUTS-1:0]     in_ready,
  input  wire [OUTPUTS-1:0]    out_valid,
  input  wire [OUTPUTS-1:0]    out_ready,
  output wire                  enters,
  output wire                  leaves,
  // The number of items that have entered and not left.
  output wire [15:0]           items,

  // From inside the shell.
  input  wire [LATENCY:1]      in_flight,
  input  wire [OUTPUTS-1:0]    taken,
  input  wire [COUNT_BITS-1:0] reserved,
  input  wire [COUNT_BITS-1:0] exit_held,
  input  wire                  exit_in_valid,
  input  wire                  exit_in_ready,
  input  wire                  exit_out_valid,
  input  wire                  exit_out_ready
);

  assign enters = enable && item_valid;

  wire                           is_computed;
  wire [$clog2(LATENCY + 2)-1:0] computing;

  generate
    if (LATENCY == 0) begin
      assign is_computed = item_valid;
      assign computing   = 1'b0;
    end else begin : late
      _delay #(.LATENCY(LATENCY)) stages (
        .clock(clock), .resetn(resetn), .enable(enable), .in(item_valid), .actual(in_flight),
        .out(is_computed), .count(computing)
      );
    end
  endgenerate

  // The outputs that have taken their part of the oldest result.
  reg  [OUTPUTS-1:0] served;
  wire               has_result = SLOTS != 0 ? exit_out_valid : is_computed;
  wire               is_offered = INPUTS == 0 || &in_valid;
  wire               has_room   = SLOTS != 0 ? items < SLOTS : enable;

  assign items  = computing + (SLOTS != 0 ? exit_held : 1'b0);
  assign leaves = has_result && (OUTPUTS == 0 || &(served | out_ready));

  always @(posedge clock) served <= !resetn || leaves ? 1'b0 : served | (out_valid & out_ready);

  always @* if (!$initstate) begin
    an_item_enters_exactly_when_it_is_wanted_and_has_beats_and_room:
      assert (enters == (is_wanted && is_offered && has_room));
    the_kernel_is_stalled_only_by_a_result_that_cannot_leave:
      assert (enable == (SLOTS != 0 || !has_result || leaves));
    if (INPUTS != 0) begin
      an_item_takes_one_beat_from_every_input:
        assert (enters ? &(in_valid & in_ready) : (in_valid & in_ready) == 0);
    end
    if (OUTPUTS != 0) begin
      each_result_goes_once_to_every_output:
        assert (out_valid == (has_result ? ~served : 1'b0));
      lemma_the_fork_records_the_outputs_that_took_the_result:
        assert (served == (OUTPUTS > 1 ? taken : 1'b0) && (has_result || served == 0));
    end
    if (SLOTS != 0) begin
      the_exit_FIFO_never_overflows:
        assert (!exit_in_valid || exit_in_ready);
      every_result_enters_the_exit_FIFO_once:
        assert (exit_in_valid == is_computed);
      a_result_leaves_the_exit_FIFO_when_its_last_part_is_taken:
        assert ((exit_out_valid && exit_out_ready) == leaves);
      lemma_every_item_has_reserved_a_slot:
        assert (reserved == items && items <= SLOTS);
    end

    a_result_leaves:
      cover (resetn && leaves);
  end

endmodule
