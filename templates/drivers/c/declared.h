{%- for own in model.types.declared %}

{{ own.doc.comment("//") }}
{%- match own.form %}
{%- when Form::Struct(fields) %}
typedef struct {
{%- for field in fields %}
{{ field.doc.comment("  //") }}
  {{ field.shape.c_declaration(field.spelled.c) }};
{%- endfor %}
} {{ own.spelled.c }};
{%- when Form::Enum(base, named) %}
typedef {{ base.c_declaration(own.spelled.c) }};
{%- if base.fits_c_enum(named) %}
enum {
{%- for value in named %}
  {{ value.spelled.c }} = {{ value.number }}{% if !loop.last %},{% endif %}
{%- endfor %}
};
{%- else %}
{%- for value in named %}
#define {{ value.spelled.c }} {{ base.c_constant(value.number) }}
{%- endfor %}
{%- endif %}
{%- when Form::Fixed(base, fraction_bits, constant) %}
typedef {{ base.c_declaration(own.spelled.c) }};
#define {{ constant.c }} ({{ fraction_bits }})
{%- endmatch %}
{%- endfor %}
