{% extends "parts/module.v" %}
{% block ports %}
  input  wire clock,
  input  wire resetn,

  // The stream.
  input  wire ready_cycle,  // the sink takes a beat
  input  wire filled,       // the pipe has one for it

  // The flag.
  input  wire clear,
  output wire underflow
{%- endblock %}
{% block body %}

  reg started_q;  // a first beat has left
  reg underflow_q;

  // A gap before the first beat is not an underflow.
  wire beat_is_missing = started_q && ready_cycle && !filled;

  // Nobody has seen a gap that comes in the cycle of clear, so it still sets the flag.
  always @(posedge clock) begin
    if (!resetn) begin
      started_q   <= 1'b0;
      underflow_q <= 1'b0;
    end else begin
      started_q   <= started_q || (ready_cycle && filled);
      underflow_q <= beat_is_missing || (underflow_q && !clear);
    end
  end

  assign underflow = underflow_q;
{%- endblock %}
