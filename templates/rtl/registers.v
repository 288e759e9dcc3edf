{% extends "parts/module.v" %}
{% block ports %}{{ ports }}{% endblock %}
{% block body %}

{{ decoder }}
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

{{ reads }}
{{- unused }}
{%- endblock %}
