{% extends "parts/module.v" %}
{% block ports %}
  input  wire clock,
  input  wire resetn,

  // The stream.
  input  wire valid,  // a beat arrives
  input  wire fits,   // the pipe has room for it

  // The flag.
  input  wire clear,
  output wire overflow
{%- endblock %}
{% block body %}

  reg overflow_q;

  // Nobody has seen a loss that comes in the cycle of clear, so it still sets the flag.
  always @(posedge clock) begin
    if (!resetn) overflow_q <= 1'b0;
    else         overflow_q <= (valid && !fits) || (overflow_q && !clear);
  end

  assign overflow = overflow_q;
{%- endblock %}
