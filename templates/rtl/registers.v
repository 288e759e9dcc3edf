{% extends "parts/module.v" %}
{% block ports %}{{ ports }}{% endblock %}
{% block body %}

{% include "parts/decoder.v" %}
{%- for part in self.parts() %}

{{ part }}
{%- endfor %}
{%- if !core.done_bits.is_empty() %}

  assign {{ INTERRUPT }} =
{%- for done in core.done_bits %}
{%- if loop.first %} {% else %}
    || {% endif %}{{ done }}
{%- endfor %};
{%- endif %}

{{ reads }}
{{- unused }}
{%- endblock %}
