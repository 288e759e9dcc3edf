{% extends "parts/module.v" %}
{% block ports %}
  input  wire clock,
  input  wire resetn,

  // The outside ports.
  input  wire streaming_start,
  output wire streaming_ready_out,
  output wire streaming_done,
  input  wire streaming_ready_in,

  // The kernel.
  output wire start,
  input  wire done,
  output wire free  // no run is in progress
{%- endblock %}
{% block body %}

  reg start_q;
  reg running_q;
  reg done_q;

  wire done_is_stalled = done_q && !streaming_ready_in;
  wire accepted        = streaming_start && streaming_ready_out;

  // Only one done can be held, so a new run is not accepted before the previous done is taken.
  // A start offered during reset is held off rather than lost.
  assign streaming_ready_out = resetn && !running_q && !done_is_stalled;

  always @(posedge clock) begin
    if (!resetn) begin
      start_q   <= 1'b0;
      running_q <= 1'b0;
      done_q    <= 1'b0;
    end else begin
      start_q   <= accepted;
      running_q <= accepted || (running_q && !done);
      done_q    <= done_is_stalled || (running_q && done);
    end
  end

  assign start          = start_q;
  assign free           = !running_q;
  assign streaming_done = done_q;
{%- endblock %}
