{% extends "parts/module.v" %}
{% block ports %}{{ ports }}{% endblock %}
{% block body %}

  // Until the datapath is written, a run ends at once and no beat moves.
  assign done = start;
{%- for port in idle_outputs %}
  assign {{ port.name }} = {{ port.bits }}'d0;
{%- endfor %}
{{- unused }}
{%- endblock %}
