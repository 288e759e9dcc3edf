{% extends "parts/module.v" %}
{% block parameters %}#(
  parameter COUNT_BITS = 8
) {% endblock %}
{% block ports %}
  input  wire                  clock,
  input  wire                  resetn,

  // The run. Its number of items is read in the cycle of start. A negative count means none.
  input  wire                  start,
  output wire                  done,
  input  wire [COUNT_BITS-1:0] count,
  input  wire                  count_is_negative,

  // Its items.
  output wire                  wanted,  // the run has items left
  input  wire                  enters,  // an item enters the kernel
  input  wire                  drained  // every item that entered has left
{%- endblock %}
{% block body %}

  localparam [COUNT_BITS-1:0] ZERO = 0;
  localparam [COUNT_BITS-1:0] ONE  = 1;

  reg                  running_q;
  reg                  wanted_q;
  reg [COUNT_BITS-1:0] remaining_q;  // it needs no reset, since start loads it

  wire has_items        = count != ZERO && !count_is_negative;
  wire last_item_enters = enters && remaining_q == ONE;

  always @(posedge clock) begin
    if (start)       remaining_q <= count;
    else if (enters) remaining_q <= remaining_q - ONE;
  end

  always @(posedge clock) begin
    if (!resetn) begin
      running_q <= 1'b0;
      wanted_q  <= 1'b0;
    end else if (start) begin
      running_q <= 1'b1;
      wanted_q  <= has_items;
    end else begin
      running_q <= running_q && !done;
      wanted_q  <= wanted_q && !last_item_enters;
    end
  end

  assign wanted = wanted_q;
  assign done   = running_q && !wanted_q && drained;
{%- endblock %}
