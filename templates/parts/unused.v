{%- if !signals.is_empty() %}

  // {{ reason }}
  wire {{ name }} = &{
    1'b0
{%- for signal in signals %},
    {{ signal }}
{%- endfor %}
  };
{%- endif %}
