{{ Comment::new(2, table.title, "") }}
  {{ self::reg(table.output) }};
  always @* begin
    casez ({{ table.address }})
{%- for row in table.rows %}
      {{ self.pattern(row) }}: {{ table.output }} = {{ self.value(Some(row)) }};
{%- endfor %}
      default: {{ table.output }} = {{ self.value(None) }};
    endcase
  end
