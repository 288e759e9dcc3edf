{% extends "parts/module.v" %}
{% block parameters %}#(
  parameter WIDTH = 8,
  // Set this for a source with no backpressure, whose first beat may come straight after reset.
  parameter [0:0] READY_IN_RESET = 1'b0
) {% endblock %}
{% block ports %}
{%- include "parts/storage_ports.v" %}
{%- endblock %}
{% block body %}

  // A beat enters newer_q. If it does not leave in the next cycle, it moves on to older_q.
  reg [WIDTH-1:0] newer_q;
  reg [WIDTH-1:0] older_q;
  reg             older_full_q;
  reg             in_ready_q;
  reg             out_valid_q;

  // in_ready is low only when both are full, or in the cycle after reset, when both are empty. So
  // out_valid then tells whether newer_q is full, and that needs no flip-flop of its own.
  wire newer_will_be_full = in_ready_q ? in_valid : out_valid_q;
  wire older_full_d       = out_valid_q && !out_ready;

  always @(posedge clock) begin
    if (in_ready_q)    newer_q <= in_data;
    if (!older_full_q) older_q <= newer_q;
  end

  always @(posedge clock) begin
    if (!resetn) begin
      older_full_q <= 1'b0;
      in_ready_q   <= READY_IN_RESET;
      out_valid_q  <= 1'b0;
    end else begin
      older_full_q <= older_full_d;
      in_ready_q   <= !(newer_will_be_full && older_full_d);
      out_valid_q  <= newer_will_be_full || older_full_d;
    end
  end

  assign in_ready  = in_ready_q;
  assign out_valid = out_valid_q;
  assign out_data  = older_full_q ? older_q : newer_q;
{%- endblock %}
