{% extends "parts/module.v" %}
{% block parameters %}#(
  parameter COUNT_BITS = 8
) {% endblock %}
{% block ports %}
  input  wire                  clock,
  input  wire                  resetn,

  // The run. Its count is read in the cycle of start.
  input  wire                  start,
  output wire                  done,
  input  wire [COUNT_BITS-1:0] count,
  input  wire                  count_is_negative,

  // Its items.
  output reg                   wanted,
  input  wire                  enters,
  input  wire                  drained
{%- endblock %}
{% block body %}

  localparam [COUNT_BITS-1:0] ZERO = 0;
  localparam [COUNT_BITS-1:0] ONE  = 1;

  reg                  running;
  reg [COUNT_BITS-1:0] left;

  assign done = running && !wanted && drained;

  always @(posedge clock) begin
    if (start)       left <= count;
    else if (enters) left <= left - ONE;
  end

  always @(posedge clock) begin
    if (!resetn) begin
      running <= 1'b0;
      wanted  <= 1'b0;
    end else if (start) begin
      running <= 1'b1;
      wanted  <= count != ZERO && !count_is_negative;
    end else begin
      running <= running && !done;
      wanted  <= wanted && !(enters && left == ONE);
    end
  end
{%- endblock %}
