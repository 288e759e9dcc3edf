{% extends "parts/module.v" %}
{% block ports %}{{ ports }}{% endblock %}
{% block body %}
{%- for layout in layouts %}
{% for line in layout %}
{{ line }}
{%- endfor %}
{%- endfor %}
{%- if !run_outputs.is_empty() %}

  // Until the datapath is written, a run ends at once and nothing else happens.
{%- for (port, value) in run_outputs %}
  assign {{ port }} = {{ value }};
{%- endfor %}
{%- else if !idle_outputs.is_empty() %}

  // Until the datapath is written, nothing happens.
{%- endif %}
{%- for port in idle_outputs %}
  assign {{ port.name }} = {{ port.bits }}'d0;
{%- endfor %}
{%- if !framing_outputs.is_empty() %}

  // Each item still gives a beat, which is a packet of its own.
{%- endif %}
{%- for port in framing_outputs %}
  assign {{ port.name }} = 1'd1;
{%- endfor %}
{{- unused }}
{%- endblock %}
