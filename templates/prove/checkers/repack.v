// Checks a repacker against a queue with room for the bytes of two beats. Beats join at the back
// and leave at the front, and the only other change is that a null byte is deleted. This module
// checks the repacker's decisions in each cycle, and _repack_step checks that it carries them out.

module _repack #(
  parameter BYTES = 2
) (
  input wire                clock,
  input wire                resetn,
  input wire [8*BYTES-1:0]  in_tdata,
  input wire [BYTES-1:0]    in_tkeep,
  input wire                in_tlast,
  input wire                in_tvalid,
  input wire                in_tready,
  input wire [8*BYTES-1:0]  out_tdata,
  input wire [BYTES-1:0]    out_tkeep,
  input wire                out_tlast,
  input wire                out_tvalid,
  input wire                out_tready,

  input wire [16*BYTES-1:0] actual_data,
  input wire [2*BYTES-1:0]  actual_keep,
  input wire [1:0]          actual_last,
  input wire                older_loads,
  input wire                newer_loads,
  input wire                newer_shifts,
  input wire                byte_crosses,
  input wire [BYTES-1:0]    lane_shifts
);

  localparam [BYTES-1:0] NONE = 0;

  function is_contiguous(input [BYTES-1:0] lanes);
    is_contiguous = (lanes >> 1 & ~lanes) == 0;
  endfunction

  function has_no_gap(input [BYTES-1:0] lanes, input is_last);
    has_no_gap = is_last ? is_contiguous(lanes) : &lanes || lanes == 0;
  endfunction

  // Which places hold a kept byte.
  wire [BYTES-1:0] front         = actual_keep[BYTES-1:0];
  wire [BYTES-1:0] back          = actual_keep[2*BYTES-1:BYTES];
  wire             front_is_last = actual_last[0];
  wire             back_is_last  = actual_last[1];

  wire ends     = front_is_last || (back_is_last && back == 0);
  wire is_due   = front[0] && is_contiguous(front) && (ends || (&front && back != 0));
  wire advances = front == 0 || (is_due && out_tready);
  wire has_room = advances || (back == 0 && !back_is_last);

  // The places from the first null byte on move down by one. The next packet stays where it is.
  wire [BYTES-1:0] front_slides = is_due ? NONE : ~front | lane_shifts << 1;
  wire             back_slides  = !(&front) && !front_is_last;
  wire             crosses      = back[0] && !front_is_last;

  wire selects_are_right = {older_loads, newer_loads, newer_shifts, byte_crosses, lane_shifts}
                        == {advances, has_room, back_slides, crosses, front_slides};

  // Beats that have no gap move wgap, so they never get one.
  wire is_gapless  = has_no_gap(front, front_is_last) && has_no_gap(back, back_is_last);
  wire moves_wgap = (older_loads || lane_shifts == 0) && (newer_loads || !newer_shifts);

  wire is_packed  = out_tkeep[0] && has_no_gap(out_tkeep, out_tlast);
  wire is_stalled = !resetn || (out_tvalid && !out_tready);

  always @* if (!$initstate) begin
    a_repacked_beat_has_no_null_byte_before_its_end:
      assert (!out_tvalid || is_packed);
    a_beat_is_offered_exactly_when_it_is_complete:
      assert (out_tvalid == is_due);
    a_repacked_packet_ends_with_its_tlast:
      assert (!out_tvalid || out_tlast == ends);
    only_null_bytes_are_deleted:
      assert (selects_are_right);
    the_repacker_is_ready_exactly_while_it_has_room:
      assert (in_tready == (resetn && has_room));
    a_stream_with_no_gaps_enters_at_a_beat_a_cycle:
      assert (!is_gapless || (moves_wgap && (in_tready || is_stalled)));

    a_beat_with_a_gap_is_repacked:
      cover (resetn && !is_gapless && !moves_wgap);
  end

endmodule
