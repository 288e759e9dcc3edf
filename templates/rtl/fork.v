{% extends "parts/module.v" %}
{% block parameters %}#(
  parameter OUTPUTS = 2
) {% endblock %}
{% block ports %}
  input  wire               clock,
  input  wire               resetn,

  input  wire               in_valid,
  output wire               in_ready,

  output wire [OUTPUTS-1:0] out_valid,
  input  wire [OUTPUTS-1:0] out_ready
{%- endblock %}
{% block body %}

  // Each output takes its part when it can, so that no valid waits for another output's ready.
  reg [OUTPUTS-1:0] taken;

  assign out_valid = {OUTPUTS{in_valid}} & ~taken;
  assign in_ready  = &(taken | out_ready);

  always @(posedge clock) begin
    if (!resetn || (in_valid && in_ready)) taken <= {OUTPUTS{1'b0}};
    else                                   taken <= taken | (out_valid & out_ready);
  end
{%- endblock %}
