{% extends "parts/module.v" %}
{% block parameters %}#(
  parameter OUTPUTS = 2
) {% endblock %}
{% block ports %}
  input  wire               clock,
  input  wire               resetn,

  // One item's results.
  input  wire               in_valid,
  output wire               in_ready,

  // One bit for each pipe. The data does not pass through this module.
  output wire [OUTPUTS-1:0] out_valid,
  input  wire [OUTPUTS-1:0] out_ready
{%- endblock %}
{% block body %}

  // Each output takes its part when it can, so that no valid depends on another output's ready.
  reg [OUTPUTS-1:0] taken_q;

  assign out_valid = {OUTPUTS{in_valid}} & ~taken_q;
  assign in_ready  = &(taken_q | out_ready);

  wire item_leaves = in_valid && in_ready;

  always @(posedge clock) begin
    if (!resetn || item_leaves) taken_q <= {OUTPUTS{1'b0}};
    else                        taken_q <= taken_q | (out_valid & out_ready);
  end
{%- endblock %}
