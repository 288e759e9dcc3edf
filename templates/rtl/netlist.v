{% extends "parts/module.v" %}
{% block ports %}{{ ports }}{% endblock %}
{% block body %}
{%- for section in sections %}

{{ section }}
{%- endfor %}
{{- unused }}
{%- endblock %}
