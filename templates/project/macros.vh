// {{ header.notice }}
//
// {{ about }}
{% for define in defines %}
`define {{ define.name }}{% if !define.value.is_empty() %} {{ define.value }}{% endif %}
{%- endfor %}
{%- if let Some(source) = included %}

`include "{{ source }}"
{%- endif %}
