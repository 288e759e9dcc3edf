{%- for own in model.types.declared %}
{%- let name = own.spelled.rust.as_str() %}

{{ own.doc.rustdoc(4) }}
{%- match own.form %}
{%- when Form::Struct(fields) %}
    #[derive(Clone, Copy, Debug, PartialEq)]
    pub struct {{ name }} {
{{- members(fields) }}
    }

    impl Default for {{ name }} {
        fn default() -> Self {
            Self::unpack(&[0; {{ own.words() }}], 0)
        }
    }

    impl {{ name }} {
        fn pack<E>(&self, words: &mut [u32], offset: usize) -> Result<(), Error<E>> {
{%- for field in fields %}
{{ field.rust_put("self.", "offset") }}
{%- endfor %}
            Ok(())
        }

        fn unpack(words: &[u32], offset: usize) -> Self {
            Self {
{{- unpacked(fields, "offset") }}
            }
        }
    }
{%- when Form::Enum(base, named) %}
{%- let number = base.rust_type() %}
    #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
    pub enum {{ name }} {
{%- for value in named %}
        /// `{{ value.name }}`: {{ value.number }}.
        {{ value.spelled.rust }},
{%- endfor %}
        /// A number that has no name.
        {{ UNNAMED }}({{ number }}),
    }

    impl Default for {{ name }} {
        fn default() -> Self {
            Self::from_bytes(Self::ZEROS)
        }
    }

    impl From<{{ number }}> for {{ name }} {
        fn from(number: {{ number }}) -> Self {
            match number {
{%- for value in named %}
                {{ base.rust_constant(value.number) }} => Self::{{ value.spelled.rust }},
{%- endfor %}
                _ => Self::{{ UNNAMED }}(number),
            }
        }
    }

    impl From<{{ name }}> for {{ number }} {
        fn from(value: {{ name }}) -> Self {
            match value {
{%- for value in named %}
                {{ name }}::{{ value.spelled.rust }} => {{ base.rust_constant(value.number) }},
{%- endfor %}
                {{ name }}::{{ UNNAMED }}(number) => number,
            }
        }
    }

    impl Bytes for {{ name }} {
        type Array = <{{ number }} as Bytes>::Array;
        const ZEROS: <Self as Bytes>::Array = <{{ number }}>::ZEROS;

        fn to_bytes(self) -> <Self as Bytes>::Array {
            <{{ number }}>::from(self).to_bytes()
        }

        fn from_bytes(bytes: <Self as Bytes>::Array) -> Self {
            Self::from(<{{ number }}>::from_bytes(bytes))
        }
    }
{%- when Form::Fixed(base, fraction_bits, constant) %}
    pub type {{ name }} = {{ base.rust_type() }};

    /// How many bits of `{{ own.name }}` follow the point.
    pub const {{ constant.rust }}: u32 = {{ fraction_bits }};
{%- endmatch %}
{%- endfor %}
