{{ body }}
{%- if let Some(items) = extra_items %}

{{ items }}
{%- endif %}

endmodule

{% include "parts/file_end.v" %}
