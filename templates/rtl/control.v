{% extends "parts/module.v" %}
{% block parameters %}#(
  parameter COUNT_BITS = 8
) {% endblock %}
{% block ports %}
  input  wire                  clock,
  input  wire                  resetn,

  // From the host: each is high in the cycle that its access takes effect.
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

  // start_write comes late in its cycle, so it goes to no flip-flop's clear or enable.
  always @(posedge clock) begin
    if (!resetn || !free) start <= 1'b0;
    else                  start <= wanted;

    if (!resetn)   running <= 1'b0;
    else if (free) running <= wanted;

    // As the waiting start goes ahead, one written in the same cycle takes its place.
    if (!resetn || (free && !busy)) busy <= 1'b0;
    else                            busy <= start_write || (busy && !free);
  end

  // The host has seen only the old count, so a finish in the cycle of a clear is kept. Masks clear and
  // saturate it, since a branch that kept the count would put clear on the slower clock enables.
  wire [COUNT_BITS-1:0] kept = count & {COUNT_BITS{!clear}};
  wire [COUNT_BITS-1:0] more = clear ? ONE : (count + ONE) | {COUNT_BITS{&count}};

  always @(posedge clock) begin
    if (!resetn) begin
      count    <= ZERO;
      finished <= 1'b0;
    end else begin
      count    <= finish ? more : kept;
      finished <= finish || (finished && !clear);
    end
  end
{%- endblock %}
