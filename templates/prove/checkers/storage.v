// Checks the ports of a stage, a skid buffer or a FIFO, for any source and any sink.

module _storage #(
  parameter WIDTH = 8,
  parameter CAPACITY = 2,
  // Cycles from entering to being offered: 1 or 2.
  parameter DELAY = 1,
  parameter READY_IN_RESET = 0,
  // Inside the shell these properties are assumed, since each store has a proof of its own.
  parameter IS_ASSUMED = 0,
  parameter COUNT_BITS = $clog2(CAPACITY + 2)
) (
  input  wire                  clock,
  input  wire                  resetn,
  input  wire [WIDTH-1:0]      in_data,
  input  wire                  in_valid,
  input  wire                  in_ready,
  input  wire [WIDTH-1:0]      out_data,
  input  wire                  out_valid,
  input  wire                  out_ready,

  output reg  [COUNT_BITS-1:0] held,
  // The solver may pick any beat to watch, so what holds for that one holds for all.
  output wire                  picks,
  output reg                   watching,
  output reg  [COUNT_BITS-1:0] ahead,
  output reg  [WIDTH-1:0]      watched
);

  wire enters = in_valid && in_ready;
  wire leaves = out_valid && out_ready;

  (* anyseq *) wire choice;
  assign picks = enters && choice && !watching;

  reg             was_reset, has_entered, was_stalled;
  reg [WIDTH-1:0] past_data;

  always @(posedge clock) begin
    if (enters != leaves) held <= leaves ? held - 1'b1 : held + 1'b1;
    if (picks) begin
      watching <= 1'b1;
      watched  <= in_data;
      ahead    <= held - leaves;
    end else if (leaves) begin
      watching <= watching && ahead != 0;
      ahead    <= ahead - 1'b1;
    end
    was_reset   <= !resetn;
    has_entered <= enters;
    was_stalled <= out_valid && !out_ready;
    past_data   <= out_data;
    if (!resetn) {held, watching, has_entered, was_stalled} <= 0;
  end

  wire is_due   = held != 0 && !(DELAY == 2 && held == 1 && has_entered);
  wire has_room = CAPACITY == 1 ? resetn && (held == 0 || out_ready)
                                : held < CAPACITY && (READY_IN_RESET || !was_reset);

  wire is_stable   = !was_stalled || out_data == past_data;
  wire is_next     = watching && ahead == 0 && out_valid;
  wire is_in_range = held <= CAPACITY && !(was_reset && held != 0);

  always @* if (!$initstate) begin
    if (IS_ASSUMED) begin
      its_proved_properties:
        assume (out_valid == is_due && in_ready == has_room && is_stable && is_in_range);
    end else begin
      no_beat_is_invented_or_repeated:
        assert (!out_valid || is_due);
      no_beat_is_lost_or_held_back:
        assert (!is_due || out_valid);
      beats_leave_in_order_and_unchanged:
        assert (!is_next || out_data == watched);
      a_stalled_beat_stays_unchanged:
        assert (is_stable);
      storage_takes_a_beat_whenever_it_has_room:
        assert (!has_room || in_ready);
      storage_takes_no_beat_without_room:
        assert (!in_ready || has_room);

      lemma_the_count_of_beats_is_in_range:
        assert (is_in_range);
      lemma_the_watched_beat_is_held:
        assert (!watching || ahead < held);

      the_storage_fills:
        cover (held == CAPACITY);
      a_watched_beat_stalls_and_leaves:
        cover (is_next && was_stalled && leaves);
    end
  end

endmodule
