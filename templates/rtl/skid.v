{% extends "parts/module.v" %}
{% block parameters %}#(
  parameter WIDTH = 8,
  // For a source that cannot wait, whose first beat may come straight after reset.
  parameter [0:0] READY_IN_RESET = 1'b0
) {% endblock %}
{% block ports %}
{%- let in_ready_net = "reg " %}
{%- let out_data_net = "wire" %}
{%- include "parts/storage_ports.v" %}
{%- endblock %}
{% block body %}

  // A beat lands in newer. If it does not leave in the next cycle, it moves on to older.
  reg [WIDTH-1:0] newer;
  reg [WIDTH-1:0] older;
  reg             older_full;

  // in_ready is low only when both are full, or in the cycle after reset, when both are empty.
  wire newer_full_d = in_ready ? in_valid : out_valid;
  wire older_full_d = out_valid && !out_ready;

  assign out_data = older_full ? older : newer;

  always @(posedge clock) begin
    if (in_ready)    newer <= in_data;
    if (!older_full) older <= newer;
  end

  always @(posedge clock) begin
    if (!resetn) begin
      older_full <= 1'b0;
      in_ready   <= READY_IN_RESET;
      out_valid  <= 1'b0;
    end else begin
      older_full <= older_full_d;
      in_ready   <= !(newer_full_d && older_full_d);
      out_valid  <= newer_full_d || older_full_d;
    end
  end
{%- endblock %}
