{% extends "parts/module.v" %}
{% block ports %}{{ ports }}{% endblock %}
{% block body %}
{#- Registering the data instead would do as well, but leaves Yosys 0.23 warning of undriven wires. #}

  reg [{{ rom.address_bits - 1 }}:0] address_q;

  always @(posedge clock) begin
    if (read) address_q <= address;
  end

  // The first character of each word is in its low byte. A word that is not listed reads as 0.
  always @* begin
    case (address_q)
{%- for word in rom.words %}
      {{ word.address }}: readdata = {{ word.value }};  // "{{ word.text }}"
{%- endfor %}
      default: readdata = {{ rom.data_bits }}'d0;
    endcase
  end
{%- endblock %}
