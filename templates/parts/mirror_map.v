  // The arguments are read back from a copy in RAM. These are the bytes of each word that it holds.
  {{ lanes_declaration }};
  always @* begin
    casez (bus_address)
{%- for (pattern, lanes) in lanes %}
      {{ pattern }}: mirror_lanes = {{ lanes }};
{%- endfor %}
      default: mirror_lanes = {{ no_lanes }};
    endcase
  end
{%- if !padded.is_empty() %}

  // The padding in an argument's last byte must read as 0.
  {{ padding_declaration }};
  always @* begin
    casez (bus_address)
{%- for (pattern, padding) in padded %}
      {{ pattern }}: mirror_padding = {{ padding }};
{%- endfor %}
      default: mirror_padding = {{ no_padding }};
    endcase
  end
{%- endif %}
