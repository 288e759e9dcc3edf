{%- for group in groups %}
{%- if !loop.first %}
{% endif %}
{{ group.comment }}
{%- for port in group.ports %}
  {{ port.direction }} {{ port.declaration }}{% if !port.is_last %},{% endif %}
{%- endfor %}
{%- endfor %}
