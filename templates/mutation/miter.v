// The correct shell and a mutant, with the same inputs. The first two cycles are a reset.

module miter (
{%- for port in inputs %}
  input  wire {{ port.range() }} {{ port.name }},
{%- endfor %}
  output wire differs
);

  reg [1:0] age = 2'b00;
  always @(posedge clock) age <= {age[0], 1'b1};
  wire shared_resetn = resetn && age[1];
{%- for side in ["right", "wrong"] %}
{% for port in outputs %}
  wire {{ port.range() }} {{ side }}_{{ port.name }};
{%- endfor %}

  {{ side }} {{ side }}_shell (
{%- for port in outputs %}
    .{{ port.name }}({{ side }}_{{ port.name }}),
{%- endfor %}
{%- for port in inputs %}{% if port.name != "resetn" %}
    .{{ port.name }}({{ port.name }}),
{%- endif %}{% endfor %}
    .resetn(shared_resetn)
  );
{%- endfor %}

  assign differs = age[1] && |{
{%- for port in outputs %}
    right_{{ port.name }} != wrong_{{ port.name }},
{%- endfor %}
    1'b0
  };

endmodule
