  // What a driver checks as it connects.
{%- for constant in self.constants() %}
  {{ constant }};
{%- endfor %}

  // Word addresses.
{%- for address in self.addresses() %}
  {{ address }}
{%- endfor %}

  // Two-level address decode: the high bits (row) gate the byte enables, and the low bits (column)
  // select the word. With no full address comparison, the path to each write enable stays short.
{%- for wire in self.decoder() %}
  {{ wire }};
{%- endfor %}
{%- if !core.strobes.is_empty() %}

  // Writes of the bytes that hold a command bit.
{%- for strobe in WIRE.aligned(core.strobes) %}
  {{ strobe }};
{%- endfor %}
{%- endif %}
