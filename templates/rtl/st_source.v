{% extends "parts/module.v" %}
{% block parameters %}#(
  // The ready latency of the port.
  parameter LATENCY = 1
) {% endblock %}
{% block ports %}
  input  wire clock,
  input  wire resetn,

  // The handshake inside the shell, at ready latency 0.
  input  wire in_valid,
  output wire in_ready,

  // The outside port's handshake.
  output wire valid,
  input  wire ready
{%- endblock %}
{% block body %}

{% include "parts/ready_cycle.v" %}

  // valid may be high only in a ready cycle, and then the beat always moves.
  assign valid    = ready_cycle && in_valid;
  assign in_ready = ready_cycle;

{% include "parts/parameter_checks.v" %}
  generate
{% include "parts/latency_check.v" %}
  endgenerate
{%- endblock %}
