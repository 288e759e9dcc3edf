{% extends "parts/module.v" %}
{% block parameters %}#(
  parameter LATENCY = 1,
  // The exit FIFO holds 2**SLOT_BITS items. LATENCY + 3 or more sustain one a cycle.
  parameter SLOT_BITS = 2
) {% endblock %}
{% block ports %}
{%- include "parts/cluster_ports.v" %}

  // Results enter the exit FIFO, which is sure to have room; an item's results leave it.
  output wire result_valid,
  input  wire leaves,
  output wire drained   // no item is in the kernel or the FIFO
{%- endblock %}
{% block body %}

  localparam [SLOT_BITS:0] ZERO = 0;
  localparam [SLOT_BITS:0] ONE  = 1;

{% include "parts/cluster_stages.v" %}

  // An item claims its slot as it enters, since nothing can stop it afterwards. The top bit is set
  // only when every slot is claimed.
  reg [SLOT_BITS:0] claimed;

  assign enable     = 1'b1;
  assign open       = wanted && !claimed[SLOT_BITS];
  assign item_valid = open && offered;
  assign drained    = claimed == ZERO;

  always @(posedge clock) begin
    if (!resetn)                   claimed <= ZERO;
    else if (item_valid != leaves) claimed <= claimed + (leaves ? ~ZERO : ONE);
  end
{%- endblock %}
