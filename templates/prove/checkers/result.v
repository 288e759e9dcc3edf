// Checks the outside port of a result, under streaming control.

module _result #(
  parameter BITS = 8
) (
  input wire            clock,
  input wire            resetn,
  input wire            captures,
  input wire [BITS-1:0] value,
  input wire            streaming_done,
  input wire            streaming_ready_in,
  input wire [BITS-1:0] port
);

  reg [BITS-1:0] past_value, past_port;
  reg            was_reset, was_captured, was_stalled;

  always @(posedge clock) begin
    past_value   <= value;
    past_port    <= port;
    was_reset    <= !resetn;
    was_captured <= resetn && captures;
    was_stalled  <= resetn && streaming_done && !streaming_ready_in;
  end

  always @* if (!$initstate) begin
    a_result_is_0_after_reset:
      assert (!was_reset || port == 0);
    a_result_shows_what_was_captured:
      assert (!was_captured || port == past_value);
    only_a_capture_changes_a_result:
      assert (was_reset || was_captured || port == past_port);
    a_result_stands_still_while_done_is_stalled:
      assert (!was_stalled || port == past_port);

    done_comes_with_a_result_other_than_0:
      cover (streaming_done && port != 0 && port != value);
  end

endmodule
