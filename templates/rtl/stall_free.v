{% extends "parts/module.v" %}
{% block parameters %}#(
  // The kernel's registers between its inputs and its outputs.
  parameter LATENCY = 1,
  // The exit FIFO holds 2**SLOT_BITS items. LATENCY + 3 or more sustain one item a cycle.
  parameter SLOT_BITS = 2
) {% endblock %}
{% block ports %}
{%- include "parts/cluster_ports.v" %}

  // The exit FIFO.
  output wire result_valid,  // an item's results enter, and are sure to have room
  input  wire leaves,        // an item's results leave
  output wire drained        // no item is in the kernel or the FIFO
{%- endblock %}
{% block body %}

  localparam [SLOT_BITS:0] ZERO = 0;
  localparam [SLOT_BITS:0] ONE  = 1;

{% include "parts/cluster_stages.v" %}

  // An item reserves a slot of the FIFO as it enters the kernel, since nothing can stop it later.
  reg  [SLOT_BITS:0] reserved_q;
  wire               is_full = reserved_q[SLOT_BITS];

  assign enable     = 1'b1;
  assign open       = wanted && !is_full;
  assign item_valid = open && offered;
  assign drained    = reserved_q == ZERO;

  // Adding all ones counts down, so that one adder serves both directions.
  always @(posedge clock) begin
    if (!resetn)                   reserved_q <= ZERO;
    else if (item_valid != leaves) reserved_q <= reserved_q + (leaves ? ~ZERO : ONE);
  end

{% include "parts/parameter_checks.v" %}
  generate
{% include "parts/latency_check.v" %}
  endgenerate
{%- endblock %}
