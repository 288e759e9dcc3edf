{% extends "parts/module.v" %}
{% block ports %}
  input  wire clock,
  input  wire resetn,

  input  wire moves,  // tvalid and tready are both high
  input  wire tlast,
  output wire startofpacket
{%- endblock %}
{% block body %}

  reg startofpacket_q;

  // A packet starts with the first beat after reset, and with each beat after a tlast.
  always @(posedge clock) begin
    if (!resetn)    startofpacket_q <= 1'b1;
    else if (moves) startofpacket_q <= tlast;
  end

  assign startofpacket = startofpacket_q;
{%- endblock %}
