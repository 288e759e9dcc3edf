{% extends "parts/module.v" %}
{% block parameters %}#(
  parameter COUNT_BITS = 8
) {% endblock %}
{% block ports %}
  input  wire                  clock,
  input  wire                  resetn,

  // From the host: each is high in the cycle that the access is accepted.
  input  wire                  start_write,
  input  wire                  clear,

  // To the host.
  output reg                   running,   // from an accepted start until the last done
  output reg                   busy,      // a start waits behind the current run
  output reg                   finished,  // count is not 0
  output reg  [COUNT_BITS-1:0] count,     // finishes since the last clear; it saturates

  // The kernel.
  output reg                   start,
  input  wire                  done,
  output wire                  free       // no run goes on past this cycle
{%- endblock %}
{% block body %}

  localparam [COUNT_BITS-1:0] ZERO = 0;
  localparam [COUNT_BITS-1:0] ONE  = 1;

  wire finish = running && done;
  wire wanted = busy || start_write;

  assign free = !running || done;

  always @(posedge clock) begin
    if (!resetn) begin
      start   <= 1'b0;
      running <= 1'b0;
      busy    <= 1'b0;
    end else begin
      start   <= free && wanted;
      running <= !free || wanted;
      // As the waiting start goes ahead, one written in the same cycle takes its place.
      busy    <= free ? (busy && start_write) : wanted;
    end
  end

  always @(posedge clock) begin
    if (!resetn) begin
      count    <= ZERO;
      finished <= 1'b0;
    end else if (clear) begin
      // The host has seen only the old count, so a finish in this cycle is kept.
      count    <= finish ? ONE : ZERO;
      finished <= finish;
    end else if (finish && count != ~ZERO) begin
      count    <= count + ONE;
      finished <= 1'b1;
    end
  end
{%- endblock %}
