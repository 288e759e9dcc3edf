// The low `bits` of a value, with copies of their sign or zeros above.
static inline uint64_t {{ name }}_impl_extend(uint64_t value, uint32_t bits, bool is_signed) {
  const uint64_t mask = UINT64_MAX >> (64 - bits);
  return is_signed && (value >> (bits - 1) & 1) ? value | ~mask : value & mask;
}

// Adds a value to zeroed words, from bit `offset` on, and returns whether it fits.
static inline bool {{ name }}_impl_put(
    uint32_t *words, uint32_t offset, uint32_t bits, bool is_signed, uint64_t value) {
  const uint64_t cut = {{ name }}_impl_extend(value, bits, false);
  for (uint32_t at = offset; at < offset + bits; at += 32 - at % 32) {
    words[at / 32] |= (uint32_t)(cut >> (at - offset) << (at % 32));
  }
  return {{ name }}_impl_extend(value, bits, is_signed) == value;
}

static inline uint64_t {{ name }}_impl_get(
    const uint32_t *words, uint32_t offset, uint32_t bits, bool is_signed) {
  uint64_t value = 0;
  for (uint32_t at = offset; at < offset + bits; at += 32 - at % 32) {
    value |= (uint64_t)(words[at / 32] >> (at % 32)) << (at - offset);
  }
  return {{ name }}_impl_extend(value, bits, is_signed);
}

static inline bool {{ name }}_impl_put_wide(
    uint32_t *words, uint32_t offset, uint32_t bits, bool is_signed, const uint8_t *bytes) {
  for (; bits > 8; bits -= 8, offset += 8) {{ name }}_impl_put(words, offset, 8, false, *bytes++);
  return {{ name }}_impl_put(words, offset, bits, is_signed, {{ name }}_impl_extend(*bytes, 8, is_signed));
}

static inline void {{ name }}_impl_get_wide(
    const uint32_t *words, uint32_t offset, uint32_t bits, bool is_signed, uint8_t *bytes) {
  for (; bits > 8; bits -= 8, offset += 8) {
    *bytes++ = (uint8_t){{ name }}_impl_get(words, offset, 8, false);
  }
  *bytes = (uint8_t){{ name }}_impl_get(words, offset, bits, is_signed);
}
{%- for (float, bits) in [("float", 32), ("double", 64)] %}
{%- if model.has_float(**bits) %}

static inline bool {{ name }}_impl_put_{{ float }}(uint32_t *words, uint32_t offset, {{ float }} value) {
  uint{{ bits }}_t raw;
  memcpy(&raw, &value, sizeof raw);
  return {{ name }}_impl_put(words, offset, {{ bits }}, false, raw);
}

static inline {{ float }} {{ name }}_impl_get_{{ float }}(const uint32_t *words, uint32_t offset) {
  const uint{{ bits }}_t raw = (uint{{ bits }}_t){{ name }}_impl_get(words, offset, {{ bits }}, false);
  {{ float }} value;
  memcpy(&value, &raw, sizeof value);
  return value;
}
{%- endif %}
{%- endfor %}
{%- for own in model.types.declared %}
{%- if let Form::Struct(fields) = own.form %}

static inline bool {{ name }}_impl_put_{{ own.name }}_fields(
    uint32_t *words, uint32_t offset, const {{ own.spelled.c }} *value) {
  bool fits = true;
{%- for field in fields %}
{{ field.c_put(name, "value->", "offset") }}
{%- endfor %}
  return fits;
}

static inline void {{ name }}_impl_get_{{ own.name }}_fields(
    const uint32_t *words, uint32_t offset, {{ own.spelled.c }} *value) {
{%- for field in fields %}
{{ field.c_get(name, "value->", "offset") }}
{%- endfor %}
}
{%- endif %}
{%- endfor %}
