// Checks a memory port through software resets, which its memory does not see.

module _memory_guard #(
  parameter PAYLOAD_BITS = 64,
  parameter BYTES = 4,
  parameter BURST_BITS = 1,
  parameter PENDING_BITS = 11,
  parameter READS = 1,
  parameter WRITES = 1
) (
  input  wire                    clock,
  input  wire                    resetn,
  // Low during either reset.
  input  wire                    inner_resetn,
  input  wire                    in_read,
  input  wire                    in_write,
  input  wire [PAYLOAD_BITS-1:0] in_payload,
  input  wire [BYTES-1:0]        in_byteenable,
  input  wire [BURST_BITS-1:0]   in_burstcount,
  input  wire                    in_waitrequest,
  input  wire                    in_readdatavalid,
  input  wire                    read,
  input  wire                    write,
  input  wire [PAYLOAD_BITS-1:0] payload,
  input  wire [BYTES-1:0]        byteenable,
  input  wire [BURST_BITS-1:0]   burstcount,
  input  wire                    waitrequest,
  input  wire                    readdatavalid,
  input  wire                    old_write,
  input  wire                    any_old_write,

  // From inside the shell, for the lemmas.
  input  wire                    recovering,
  input  wire                    stalled_read,
  input  wire                    stalled_write,
  input  wire [BURST_BITS-1:0]   unwritten,
  input  wire [PENDING_BITS-1:0] pending,
  input  wire [PAYLOAD_BITS-1:0] past_payload,
  input  wire [BYTES-1:0]        past_byteenable,
  input  wire [BURST_BITS-1:0]   past_burstcount
);

  localparam COMMAND_BITS = 2 + PAYLOAD_BITS + BYTES + BURST_BITS;
  localparam [PENDING_BITS:0] MAX_PENDING = 1 << (PENDING_BITS - 1);

  wire [COMMAND_BITS-1:0] command = {read, write, payload, byteenable, burstcount};
  wire [COMMAND_BITS-1:0] in_command =
    {in_read, in_write, in_payload, in_byteenable, in_burstcount};

  // What the memory has seen. The count of read data has an extra bit, so that it cannot wrap
  // together with the shell's and hide a bug.
  reg [COMMAND_BITS-1:0] offered;
  reg                    was_stalled, is_recovering;
  reg [BURST_BITS-1:0]   remaining;
  reg [PENDING_BITS:0]   due;

  wire is_isolated = is_recovering || !inner_resetn;
  wire asks        = read && !waitrequest;
  wire is_full     = due >= MAX_PENDING;

  always @(posedge clock) begin
    offered     <= command;
    was_stalled <= (read || write) && waitrequest;
    due         <= due + (asks ? burstcount : 0) - (readdatavalid && (due != 0 || asks));
    if (write && !waitrequest) remaining <= (remaining == 0 ? burstcount : remaining) - 1'b1;
    if (!read && due == 0 && !any_old_write) is_recovering <= 1'b0;
    if (!inner_resetn) is_recovering <= 1'b1;
    if (!resetn) {was_stalled, is_recovering, remaining, due} <= 0;
  end

  wire passes    = command == in_command && in_waitrequest == waitrequest;
  wire is_held   = !read && !write && in_waitrequest;
  wire pads      = !read && write == (remaining != 0) && (!write || byteenable == 0);
  wire is_copied =
    {stalled_read, stalled_write, past_payload, past_byteenable, past_burstcount} == offered;
  wire is_idle   = !stalled_read && !stalled_write && (remaining == 0 || past_byteenable == 0);

  always @* if (!$initstate) begin
    the_kernel_does_not_read_in_a_write_burst:
      assume (is_isolated || !in_read || (!in_write && remaining == 0));
    a_read_asks_for_a_word_or_more:
      assume (is_isolated || !in_read || in_burstcount != 0);

    between_software_resets_a_command_passes_through:
      assert (is_isolated || (is_full ? is_held : passes));
    between_software_resets_read_data_passes_through:
      assert (is_isolated || in_readdatavalid == readdatavalid);
    a_stalled_command_survives_a_software_reset:
      assert (!is_isolated || !was_stalled || command == offered);
    an_interrupted_write_burst_is_finished_with_no_byte_enabled:
      assert (!is_isolated || was_stalled || pads);
    the_data_of_an_old_read_is_discarded:
      assert (!is_isolated || !in_readdatavalid);
    the_next_command_waits_for_the_old_traffic:
      assert (!is_isolated || in_waitrequest);
    an_old_write_holds_back_every_port_and_the_host:
      assert (old_write == (is_recovering && write) && (!old_write || any_old_write));

    lemma_the_bursts_are_followed:
      assert (recovering == is_recovering && unwritten == remaining && pending == due);
    lemma_the_stalled_command_is_copied:
      assert (was_stalled ? is_copied && (stalled_read || stalled_write) : is_idle);
    lemma_a_stalled_read_has_room:
      assert (!stalled_read
              || (!is_full && !stalled_write && remaining == 0 && past_burstcount != 0));
    lemma_a_port_with_no_reads_has_none:
      assert (READS || (!stalled_read && due == 0));
    lemma_a_port_with_no_writes_has_none:
      assert ((WRITES || !stalled_write) && ((WRITES && BURST_BITS > 1) || remaining == 0));

    an_old_command_is_taken:
      cover (is_recovering && inner_resetn && was_stalled && !waitrequest);
  end

endmodule
