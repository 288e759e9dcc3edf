{% extends "parts/module.v" %}
{% block parameters %}#(
  // Up to 2**COUNT_BITS - 1 runs may be in progress.
  parameter COUNT_BITS = 3,
  // With 0, done is never stalled, and synthesis removes the counters.
  parameter [0:0] DONE_CAN_STALL = 1'b1
) {% endblock %}
{% block ports %}
  input  wire clock,
  input  wire resetn,

  // The outside ports.
  input  wire streaming_start,
  output wire streaming_ready_out,
  output wire streaming_done,
  input  wire streaming_ready_in,

  // The cluster. Each run is one item.
  output wire wanted,  // an accepted run waits to enter
  input  wire enters,
  input  wire leaves,
  output wire free     // no run waits past this cycle
{%- endblock %}
{% block body %}

  localparam [COUNT_BITS-1:0] ZERO = 0;
  localparam [COUNT_BITS-1:0] ONE  = 1;

  reg wanted_q;
  reg done_q;

  // Finished runs are counted, so backpressure on done stops new runs and never the pipeline.
  reg [COUNT_BITS-1:0] unreported_q;  // accepted runs whose done has not been taken
  reg [COUNT_BITS-1:0] finished_q;    // those of them whose item has left

  wire accepted = streaming_start && streaming_ready_out;
  wire reported = done_q && streaming_ready_in;
  wire is_full  = DONE_CAN_STALL && unreported_q == ~ZERO;

  wire [COUNT_BITS-1:0] finished_d = finished_q + (leaves ? ONE : ZERO) - (reported ? ONE : ZERO);

  always @(posedge clock) begin
    if (!resetn) begin
      wanted_q     <= 1'b0;
      unreported_q <= ZERO;
      finished_q   <= ZERO;
      done_q       <= 1'b0;
    end else begin
      wanted_q     <= accepted || !free;
      unreported_q <= unreported_q + (accepted ? ONE : ZERO) - (reported ? ONE : ZERO);
      finished_q   <= finished_d;
      done_q       <= DONE_CAN_STALL ? finished_d != ZERO : leaves;
    end
  end

  assign wanted         = wanted_q;
  assign free           = !wanted_q || enters;
  assign streaming_done = done_q;

  // A start offered during reset is held off rather than lost.
  assign streaming_ready_out = resetn && free && !is_full;
{%- endblock %}
