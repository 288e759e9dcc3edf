{% extends "parts/module.v" %}
{% block ports %}
  input  wire clock,
  input  wire resetn,

  // The run. Each is high for one cycle.
  input  wire start,
  output wire done,

  // The kernel. It is high from the cycle after start at the latest.
  input  wire busy
{%- endblock %}
{% block body %}

  reg running_q;  // low in the cycle of start, when busy may not have risen yet

  always @(posedge clock) begin
    if (!resetn) running_q <= 1'b0;
    else         running_q <= start || (running_q && busy);
  end

  assign done = running_q && !busy;
{%- endblock %}
