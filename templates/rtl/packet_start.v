{% extends "parts/module.v" %}
{% block ports %}
  input  wire clock,
  input  wire resetn,

  input  wire moves,
  input  wire tlast,
  output reg  startofpacket
{%- endblock %}
{% block body %}

  always @(posedge clock) begin
    if (!resetn)    startofpacket <= 1'b1;
    else if (moves) startofpacket <= tlast;
  end
{%- endblock %}
