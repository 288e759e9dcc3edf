{% extends "parts/module.v" %}
{% block parameters %}#(
  parameter BYTES = 4
) {% endblock %}
{% block ports %}
  input  wire             clock,
  input  wire             resetn,

  // The stream.
  input  wire             moves,  // tvalid and tready are both high
  input  wire             tlast,
  input  wire [BYTES-1:0] tkeep,
  output wire             is_packed,

  // The flag.
  input  wire             clear,
  output wire             malformed
{%- endblock %}
{% block body %}

  // The kept bytes must start at bit 0 and have no gap. Before tlast they must reach the top.
  wire has_gap = |((tkeep >> 1) & ~tkeep);

  assign is_packed = tkeep[0] && !has_gap && (tlast || tkeep[BYTES-1]);

  reg malformed_q;

  // Nobody has seen a bad beat that comes in the cycle of clear, so it still sets the flag.
  always @(posedge clock) begin
    if (!resetn) malformed_q <= 1'b0;
    else         malformed_q <= (moves && !is_packed) || (malformed_q && !clear);
  end

  assign malformed = malformed_q;
{%- endblock %}
