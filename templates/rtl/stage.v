{% extends "parts/module.v" %}
{% block parameters %}#(
  parameter WIDTH = 8
) {% endblock %}
{% block ports %}
{%- include "parts/storage_ports.v" %}
{%- endblock %}
{% block body %}

  reg [WIDTH-1:0] out_data_q;
  reg             out_valid_q;

  // A beat offered during reset is held off rather than lost.
  assign in_ready = resetn && (!out_valid_q || out_ready);

  always @(posedge clock) begin
    if (in_ready) out_data_q <= in_data;
  end

  always @(posedge clock) begin
    if (!resetn)       out_valid_q <= 1'b0;
    else if (in_ready) out_valid_q <= in_valid;
  end

  assign out_data  = out_data_q;
  assign out_valid = out_valid_q;
{%- endblock %}
