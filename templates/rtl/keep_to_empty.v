{% extends "parts/module.v" %}
{% block parameters %}#(
  parameter BYTES = 4,
  parameter EMPTY_BITS = 2
) {% endblock %}
{% block ports %}
  input  wire                  tlast,
  input  wire [BYTES-1:0]      tkeep,
  output wire [EMPTY_BITS-1:0] empty
{%- endblock %}
{% block body %}

  // tkeep is contiguous from bit 0, so this is one-hot. It marks the last byte in use.
  wire [BYTES-1:0] last_byte = tkeep & ~(tkeep >> 1);

  // A one-hot input needs only an OR of the counts, and no priority encoder.
  reg [EMPTY_BITS-1:0] bytes_above;
  integer count;
  always @* begin
    bytes_above = {EMPTY_BITS{1'b0}};
    for (count = 0; count < BYTES; count = count + 1) begin
      bytes_above = bytes_above | ({EMPTY_BITS{last_byte[BYTES-1-count]}} & count[EMPTY_BITS-1:0]);
    end
  end

  assign empty = tlast ? bytes_above : {EMPTY_BITS{1'b0}};

{% include "parts/parameter_checks.v" %}
  generate
    if (BYTES > (1 << EMPTY_BITS)) begin : check_empty_bits
      error_EMPTY_BITS_is_too_small_for_BYTES error ();
    end
  endgenerate
{%- endblock %}
