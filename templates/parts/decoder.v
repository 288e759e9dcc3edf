  // A word is known by its row and column. The row is joined to the byte enables and the column is
  // not, so synthesis finds no whole address to share, and the path to each enable stays short.
{%- for (declaration, value) in crate::emit::parts::text::aligned_pairs(wires) %}
  {{ declaration }} = {{ value }};
{%- endfor %}
