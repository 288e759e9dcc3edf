// Checks a repacker a second way, by counting the bytes at its ports. This is independent of the
// queue in _repack, but a solver can follow the sums only for a narrow beat.

module _kept_bytes #(
  parameter BYTES = 2,
  parameter COUNT_BITS = $clog2(2 * BYTES + 1)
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
  input wire [1:0]          actual_last
);

  function [COUNT_BITS-1:0] count(input [2*BYTES-1:0] lanes);
    integer lane;
    begin
      count = 0;
      for (lane = 0; lane < 2 * BYTES; lane = lane + 1) count = count + lanes[lane];
    end
  endfunction

  wire enters = in_tvalid && in_tready;
  wire [COUNT_BITS-1:0] entering = enters ? count(in_tkeep) : 0;
  wire [COUNT_BITS-1:0] leaving  = out_tvalid && out_tready ? count(out_tkeep) : 0;

  // The solver may pick any kept byte to watch, so what holds for that one holds for all.
  (* anyseq *) wire [COUNT_BITS-1:0] choice;

  reg [COUNT_BITS-1:0] held, ahead;
  reg [7:0]            watched;
  reg                  watching, ends_packet;

  wire picks     = enters && !watching && choice < BYTES && in_tkeep[choice];
  wire is_newest = ahead + 1'b1 == held;
  wire is_next   = watching && ahead < leaving;

  always @(posedge clock) begin
    held <= held + entering - leaving;
    if (picks) begin
      watching    <= 1'b1;
      watched     <= in_tdata[8*choice +: 8];
      ahead       <= held - leaving + count(in_tkeep & ~({BYTES{1'b1}} << choice));
      ends_packet <= in_tlast && in_tkeep >> choice == 1;
    end else begin
      watching <= watching && !is_next;
      ahead    <= ahead - leaving;
      if (is_newest && enters && in_tlast && in_tkeep == 0) ends_packet <= 1'b1;
    end
    if (!resetn) {held, watching} <= 0;
  end

  wire leaves_last = out_tlast && ahead + 1'b1 == leaving;
  wire is_framed_right  = leaves_last == ends_packet && (ends_packet || !is_newest);

  wire [COUNT_BITS-1:0] in_front = count(actual_keep[BYTES-1:0]);
  wire is_marked_last = (actual_last[0] && ahead + 1'b1 == in_front)
                     || (actual_last[1] && is_newest);

  reg                  is_in_place;
  reg [COUNT_BITS-1:0] below;
  integer n;
  always @* begin
    is_in_place = 1'b0;
    below       = 0;
    for (n = 0; n < 2 * BYTES; n = n + 1) begin
      if (actual_keep[n] && below == ahead) is_in_place = actual_data[8*n +: 8] == watched;
      below = below + actual_keep[n];
    end
  end

  always @* if (!$initstate) begin
    no_byte_is_invented_or_repeated:
      assert (leaving <= held);
    kept_bytes_leave_in_order_and_unchanged:
      assert (!is_next || out_tdata[8*ahead +: 8] == watched);
    a_packet_ends_with_its_last_kept_byte:
      assert (!is_next || is_framed_right);

    lemma_every_kept_byte_is_in_the_repacker:
      assert (held == below);
    lemma_the_watched_byte_keeps_its_place:
      assert (!watching || (is_in_place && ends_packet == is_marked_last));

    a_watched_byte_ends_its_packet:
      cover (resetn && is_next && ends_packet);
  end

endmodule
