{% extends "parts/module.v" %}
{% block ports %}{{ ports }}{% endblock %}
{% block body %}
{%- for part in parts %}

{{ part }}
{%- endfor %}
{%- if !done_bits.is_empty() %}

  assign irq =
{%- for done in done_bits %}
{%- if loop.first %} {% else %}
    || {% endif %}{{ done }}
{%- endfor %};
{%- endif %}
{%- if tells_halves_apart %}

  // Intel's headers also place the finish counter in the upper half of its word.
  wire upper_half_only = bus_byteenable[3:0] == 4'd0 && bus_byteenable[7:4] != 4'd0;
{%- endif %}

  // A word that is not listed reads as 0.
  always @(posedge clock) begin
    if (!resetn) begin
      bus_readdata <= {{ data_bits }}'d0;
    end else if (bus_read) begin
      case (bus_address)
{%- for word in readable %}
{{ word.comment }}
        {{ word.address }}: bus_readdata <= {{ word.value }};
{%- endfor %}
        default: bus_readdata <= {{ data_bits }}'d0;
      endcase
    end
  end
{{- unused }}
{%- endblock %}
