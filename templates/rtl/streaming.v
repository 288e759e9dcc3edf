{% extends "parts/module.v" %}
{% block ports %}
  input  wire clock,
  input  wire resetn,

  // The outside ports.
  input  wire streaming_start,
  output wire streaming_ready_out,
  output reg  streaming_done,
  input  wire streaming_ready_in,

  // The kernel.
  output reg  start,
  input  wire done,
  output wire free   // no run is under way
{%- endblock %}
{% block body %}

  reg running;

  wire done_is_stalled = streaming_done && !streaming_ready_in;
  wire accepted        = streaming_start && streaming_ready_out;

  // Only one finish can be held, so a run is accepted no sooner than the last finish is taken.
  // A start offered during reset is held off rather than lost.
  assign streaming_ready_out = resetn && !running && !done_is_stalled;
  assign free                = !running;

  always @(posedge clock) begin
    if (!resetn) begin
      start          <= 1'b0;
      running        <= 1'b0;
      streaming_done <= 1'b0;
    end else begin
      start          <= accepted;
      running        <= accepted || (running && !done);
      streaming_done <= done_is_stalled || (running && done);
    end
  end
{%- endblock %}
