// {{ header.notice }}
//
{{ header.about }}

{% include "parts/file_start.v" %}

module {{ header.name }} {% block parameters %}{% endblock %}(
{%- block ports %}{% endblock %}
);
{%- block body %}{% endblock %}
{#- The module stays open here. parts/module_end.v closes it. #}
