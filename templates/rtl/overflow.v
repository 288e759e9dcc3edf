{% extends "parts/module.v" %}
{% block ports %}
  input  wire clock,
  input  wire resetn,

  input  wire valid,
  input  wire fits,

  input  wire clear,
  output reg  overflow
{%- endblock %}
{% block body %}

  // A loss in the cycle of clear is one that nobody has seen yet, so it wins.
  always @(posedge clock) begin
    if (!resetn) overflow <= 1'b0;
    else         overflow <= (valid && !fits) || (overflow && !clear);
  end
{%- endblock %}
