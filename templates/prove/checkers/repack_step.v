// Checks how the queue of _repack moves in a cycle, given the selects that are proved there. As a
// separate proof, Z3 sees that the two next states are the same, and need not search bit by bit.

module _repack_step #(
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

  wire [BYTES-1:0]   front      = actual_keep[BYTES-1:0];
  wire [BYTES-1:0]   back       = actual_keep[2*BYTES-1:BYTES];
  wire [8*BYTES-1:0] front_data = actual_data[8*BYTES-1:0];
  wire [8*BYTES-1:0] back_data  = actual_data[16*BYTES-1:8*BYTES];
  wire [8*BYTES-1:0] above      = {byte_crosses ? back_data[7:0] : 8'd0, front_data[8*BYTES-1:8]};
  wire [8*BYTES-1:0] next_front_data;

  genvar n;
  generate
    for (n = 0; n < BYTES; n = n + 1) begin : place
      assign next_front_data[8*n +: 8] = older_loads    ? back_data[8*n +: 8]
                                       : lane_shifts[n] ? above[8*n +: 8] : front_data[8*n +: 8];
    end
  endgenerate

  wire [BYTES-1:0] slid = (lane_shifts & {byte_crosses, front[BYTES-1:1]}) | (~lane_shifts & front);

  reg [8*BYTES-1:0] due_front_data, due_back_data;
  reg [BYTES-1:0]   due_front, due_back;
  reg [1:0]         due_last;

  always @(posedge clock) begin
    due_front_data <= next_front_data;
    due_back_data  <= newer_loads ? in_tdata : newer_shifts ? back_data >> 8 : back_data;
    due_front      <= older_loads ? back : slid;
    due_back       <= newer_loads ? (in_tvalid ? in_tkeep : NONE) : newer_shifts ? back >> 1 : back;
    due_last[0]    <= older_loads ? actual_last[1] : actual_last[0];
    due_last[1]    <= newer_loads ? in_tvalid && in_tlast : actual_last[1];
    if (!resetn) {due_front, due_back, due_last} <= 0;
  end

  always @* if (!$initstate) begin
    each_byte_moves_unchanged_to_its_next_place:
      assert (actual_data == {due_back_data, due_front_data});
    tkeep_and_tlast_move_with_their_bytes:
      assert ({actual_keep, actual_last} == {due_back, due_front, due_last});
    a_repacked_beat_has_the_oldest_bytes:
      assert (out_tkeep == front && out_tdata == front_data);

    a_repacked_beat_leaves:
      cover (resetn && out_tvalid && out_tready);
  end

endmodule
