{% extends "parts/module.v" %}
{% block ports %}{{ ports }}{% endblock %}
{% block body %}

{% include "parts/decoder.v" %}
{%- for part in self.parts() %}

{{ part }}
{%- endfor %}
{%- for interrupt in ASSIGN.aligned(core.interrupt.as_slice()) %}

  {{ interrupt }};
{%- endfor %}

{{ reads }}
{{- unused }}
{%- endblock %}
