{% extends "parts/module.v" %}
{% block parameters %}#(
  // The kernel's registers between its inputs and its outputs.
  parameter LATENCY = 1
) {% endblock %}
{% block ports %}
{%- include "parts/cluster_ports.v" %}

  // The results on the kernel's outputs.
  output wire result_valid,
  input  wire result_ready,
  output wire drained  // no item is in the kernel
{%- endblock %}
{% block body %}

{% include "parts/cluster_stages.v" %}

  // The kernel stalls only for a result that cannot leave. Until then it runs on under
  // backpressure, which removes the gap in front of the oldest item.
  assign enable     = !result_valid || result_ready;
  assign open       = wanted && enable;
  assign item_valid = wanted && offered;
  assign drained    = in_flight_q == {LATENCY{1'b0}};

{% include "parts/parameter_checks.v" %}
  generate
{% include "parts/latency_check.v" %}
  endgenerate
{%- endblock %}
