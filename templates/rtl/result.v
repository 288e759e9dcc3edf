{% extends "parts/module.v" %}
{% block parameters %}#(
  parameter WIDTH = 8
) {% endblock %}
{% block ports %}
  input  wire             clock,
  input  wire             resetn,

  // The kernel.
  input  wire             capture,
  input  wire [WIDTH-1:0] value,

  // The outside ports.
  input  wire             streaming_done,
  output wire [WIDTH-1:0] result
{%- endblock %}
{% block body %}

  reg [WIDTH-1:0] result_q;

  // It stands still for as long as done is stalled.
  always @(posedge clock) begin
    if (!resetn)                         result_q <= {WIDTH{1'b0}};
    else if (capture && !streaming_done) result_q <= value;
  end

  assign result = result_q;
{%- endblock %}
