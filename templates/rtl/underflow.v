{% extends "parts/module.v" %}
{% block ports %}
  input  wire clock,
  input  wire resetn,

  input  wire ready_cycle,
  input  wire filled,

  input  wire clear,
  output reg  underflow
{%- endblock %}
{% block body %}

  // Until a first beat has left, the stream has not begun, and a gap is no loss.
  reg begun;

  // A loss in the cycle of clear is one that nobody has seen yet, so it wins.
  always @(posedge clock) begin
    if (!resetn) begin
      begun     <= 1'b0;
      underflow <= 1'b0;
    end else begin
      begun     <= begun || (ready_cycle && filled);
      underflow <= (begun && ready_cycle && !filled) || (underflow && !clear);
    end
  end
{%- endblock %}
