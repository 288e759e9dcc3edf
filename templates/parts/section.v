{{ comment }}
{%- for wire in wires %}
  {{ wire }};
{%- endfor %}
{%- for instance in instances %}
{%- if !loop.first || !wires.is_empty() %}
{% endif %}
  {{ instance.module }} {% if !instance.parameters.is_empty() %}#(
{%- for (name, value) in instance.parameters %}
    .{{ name }}({{ value }}){% if !loop.last %},{% endif %}
{%- endfor %}
  ) {% endif %}{{ instance.name }} (
{%- for (port, signal) in instance.connections %}
    .{{ port }} ({{ signal }}){% if !loop.last %},{% endif %}
{%- endfor %}
  );
{%- endfor %}
{%- for (target, value) in assigns %}
{%- if loop.first && !instances.is_empty() %}
{% endif %}
  assign {{ target }} = {{ value }};
{%- endfor %}
{%- if let Some(capture) = capture %}
{%- if !instances.is_empty() || !assigns.is_empty() %}
{% endif %}
  // These follow their sources between runs, and freeze while a run needs them. The kernel is
  // free during reset, so they need no reset of their own.
  always @(posedge {{ capture.clock }}) begin
    if ({{ capture.enable }}) begin
{%- for (target, source) in capture.copies %}
      {{ target }} <= {{ source }};
{%- endfor %}
    end
  end
{%- endif %}
