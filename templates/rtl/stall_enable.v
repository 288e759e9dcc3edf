{% extends "parts/module.v" %}
{% block parameters %}#(
  parameter LATENCY = 1
) {% endblock %}
{% block ports %}
{%- include "parts/cluster_ports.v" %}

  // The results on the kernel's outputs.
  output wire result_valid,
  input  wire result_ready,
  output wire drained   // no item is in the kernel
{%- endblock %}
{% block body %}

{% include "parts/cluster_stages.v" %}

  // Only a result that cannot leave stops the kernel, so the gap before it closes up.
  assign enable     = !result_valid || result_ready;
  assign open       = wanted && enable;
  assign item_valid = wanted && offered;
  assign drained    = in_flight == {LATENCY{1'b0}};
{%- endblock %}
