{% extends "parts/module.v" %}
{% block parameters %}#(
  parameter WIDTH = 8
) {% endblock %}
{% block ports %}
{%- let in_ready_net = "wire" %}
{%- let out_data_net = "reg " %}
{%- include "parts/storage_ports.v" %}
{%- endblock %}
{% block body %}

  // A beat offered during reset is held off rather than lost.
  assign in_ready = resetn && (!out_valid || out_ready);

  always @(posedge clock) begin
    if (in_ready) out_data <= in_data;
  end

  always @(posedge clock) begin
    if (!resetn)       out_valid <= 1'b0;
    else if (in_ready) out_valid <= in_valid;
  end
{%- endblock %}
