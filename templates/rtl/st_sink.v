{% extends "parts/module.v" %}
{% block parameters %}#(
  // The ready latency of the port.
  parameter LATENCY = 1,
  parameter CREDIT_BITS = 3,
  // How many beats the FIFO holds. LATENCY + 3 or more sustain one beat a cycle.
  parameter [CREDIT_BITS-1:0] SLOTS = 3'd4
) {% endblock %}
{% block ports %}
  input  wire clock,
  input  wire resetn,
{%- if has_software_reset %}
  input  wire soft_resetn,  // it empties the FIFO
{%- endif %}

  // The outside port's handshake.
  input  wire valid,
  output wire ready,

  // The FIFO.
  output wire push,  // a beat enters, and is sure to have room
  input  wire pop    // a beat leaves
{%- endblock %}
{% block body %}

  localparam [CREDIT_BITS-1:0] ZERO = 0;
  localparam [CREDIT_BITS-1:0] ONE  = 1;

{% include "parts/ready_cycle.v" %}

  // A credit is a slot of the FIFO that is neither full nor reserved. Each cycle of ready reserves
  // a slot, which is released if the source sends nothing in the matching ready cycle. So every
  // slot can fill, whatever the latency.
  reg [CREDIT_BITS-1:0] credits_q;
  reg                   ready_q;

  wire slot_released    = ready_cycle && !valid;
  wire has_spare_credit = credits_q[CREDIT_BITS-1:1] != 0;

  // The change is from -1 to 2, so that one adder serves all three events.
  wire [CREDIT_BITS-1:0] gained = (slot_released ? ONE : ZERO) + (pop ? ONE : ZERO);
  wire [CREDIT_BITS-1:0] change = gained - (ready_q ? ONE : ZERO);
{%- if has_software_reset %}

  // The source does not see a software reset, so the slots reserved for it must stay reserved. This
  // counts the other slots, which all become credits when the reset empties the FIFO.
  reg  [CREDIT_BITS-1:0] unreserved_q;
  wire [CREDIT_BITS-1:0] unreserved_d = unreserved_q + (ready_cycle ? ONE : ZERO)
                                                     - (ready_q ? ONE : ZERO);

  always @(posedge clock) begin
    if (!resetn) unreserved_q <= SLOTS;
    else         unreserved_q <= unreserved_d;
  end
{%- endif %}

  always @(posedge clock) begin
    if (!resetn) begin
      credits_q <= SLOTS;
      ready_q   <= 1'b0;
{%- if has_software_reset %}
    end else if (!soft_resetn) begin
      credits_q <= unreserved_d;
      ready_q   <= 1'b0;
{%- endif %}
    end else begin
      credits_q <= credits_q + change;
      // A single credit is always being spent in this cycle, so ready need not wait for the sum.
      ready_q   <= slot_released || pop || has_spare_credit;
    end
  end

  assign ready = ready_q;
  assign push  = ready_cycle && valid;

{% include "parts/parameter_checks.v" %}
  generate
{% include "parts/latency_check.v" %}
    if (SLOTS < 2) begin : check_slots
      error_SLOTS_must_be_at_least_2_and_fit_CREDIT_BITS error ();
    end
  endgenerate
{%- endblock %}
