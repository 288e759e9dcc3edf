{% extends "parts/module.v" %}
{% block parameters %}#(
  // Up to 2**COUNT_BITS - 1 runs may be under way.
  parameter COUNT_BITS = 3,
  // With 0 no finish ever waits, and synthesis removes the counts.
  parameter [0:0] DONE_CAN_STALL = 1'b1
) {% endblock %}
{% block ports %}
  input  wire clock,
  input  wire resetn,

  // The outside ports.
  input  wire streaming_start,
  output wire streaming_ready_out,
  output reg  streaming_done,
  input  wire streaming_ready_in,

  // Each run is one item.
  output reg  wanted,  // an accepted run waits to enter
  input  wire enters,
  input  wire leaves,
  output wire free     // no run waits past this cycle
{%- endblock %}
{% block body %}

  localparam [COUNT_BITS-1:0] ZERO = 0;
  localparam [COUNT_BITS-1:0] ONE  = 1;

  // Finishes queue up in a count, so ready_in holds back new runs and never the pipeline.
  reg [COUNT_BITS-1:0] unreported;  // accepted runs whose done has not been taken
  reg [COUNT_BITS-1:0] finished;    // those of them whose item has left

  wire accepted = streaming_start && streaming_ready_out;
  wire reported = streaming_done && streaming_ready_in;
  wire is_full  = DONE_CAN_STALL && unreported == ~ZERO;

  wire [COUNT_BITS-1:0] finished_d = finished + (leaves ? ONE : ZERO) - (reported ? ONE : ZERO);

  // A start offered during reset is held off rather than lost.
  assign free                = !wanted || enters;
  assign streaming_ready_out = resetn && free && !is_full;

  always @(posedge clock) begin
    if (!resetn) begin
      wanted         <= 1'b0;
      unreported     <= ZERO;
      finished       <= ZERO;
      streaming_done <= 1'b0;
    end else begin
      wanted         <= accepted || !free;
      unreported     <= unreported + (accepted ? ONE : ZERO) - (reported ? ONE : ZERO);
      finished       <= finished_d;
      streaming_done <= DONE_CAN_STALL ? finished_d != ZERO : leaves;
    end
  end
{%- endblock %}
