{{ comment }}
{%- for wire in wires %}
  {{ wire }};
{%- endfor %}
{%- for instance in instances %}
{%- if !loop.first || !wires.is_empty() %}
{% endif %}
  {{ instance.module }}
{%- if !instance.parameters.is_empty() %} #(
{%- for parameter in instance.parameters %}
    {{ parameter }}){% if !loop.last %},{% endif %}
{%- endfor %}
  )
{%- else if instance.is_name_apart %}
 {% endif %} {{ instance.name }} (
{%- for connection in instance.connections %}
    {{ connection }}){% if !loop.last %},{% endif %}
{%- endfor %}
  );
{%- endfor %}
{%- for assign in assigns %}
{%- if loop.first && !instances.is_empty() %}
{% endif %}
  {{ assign }};
{%- endfor %}
{%- if let Some(capture) = capture %}
{%- if !instances.is_empty() || !assigns.is_empty() %}
{% endif %}
  // Each run gets a copy of its inputs. The copies follow their sources between runs, and hold
  // during one. They also follow them during reset, so they need no reset of their own.
{%- for register in capture.registers %}
  {{ register }};
{%- endfor %}

  always @(posedge {{ capture.clock }}) begin
    if ({{ capture.enable }}) begin
{%- for load in capture.loads %}
      {{ load }};
{%- endfor %}
    end
  end
{% for assign in capture.assigns %}
  {{ assign }};
{%- endfor %}
{%- endif %}
