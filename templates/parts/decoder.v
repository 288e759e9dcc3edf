  // A word is known by its row and column. The row is joined to the byte enables and the column is
  // not, so synthesis finds no whole address to share, and the path to each enable stays short.
{%- for wire in self.decoder() %}
  {{ wire }};
{%- endfor %}
