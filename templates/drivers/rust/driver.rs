{%- macro field_of(field) -%}
Field::{% if field.is_signed() %}signed{% else %}new{% endif %}("{{ field.name }}", {{ field.offset }}, {{ field.bits }})
{%- endmacro %}

{%- macro place_of(place) -%}
{{ "{:#x}"|format(place.field.address) }}, {% if let Some(flag) = place.flag %}Some({{ "{:#x}"|format(flag) }}){% else %}None{% endif %}
{%- endmacro %}

{%- macro update(inputs) -%}
{%- if let Some(kernel) = inputs.controlled %}
            self.await_slot({{ kernel }})?;
{%- endif %}
{%- if inputs.writes_every_word %}
            // Every word is written, since only the highest commits a wide value.
            self.written[{{ inputs.remembered }}..{{ inputs.remembered + inputs.words }}].fill(None);
{%- endif %}
            self.update({{ "{:#x}"|format(inputs.address) }}, &words, {{ inputs.remembered }})
{%- endmacro -%}

{{ model.notice.comment("//") }}
//
{%- if let Some(version) = model.version %}
// A driver for `{{ model.name }}`. Include it as a `mod`, implement `Bus`, and call `Driver::connect`.
// It needs only `core`.

#[allow(unused_imports)]
pub use self::generated::*;

// A program uses only some calls, and the spec chooses their names. A formatter would change the
// file, and cragen would then no longer replace it.
#[allow(dead_code, non_snake_case)]
#[rustfmt::skip]
mod generated {
    use ::core::fmt;

    /// The version of Intel's CSR protocol. `Driver::connect` refuses any other.
    pub const CSR_VERSION: u16 = {{ version.number }};

    /// A hash of the registers' names, types and addresses. `Driver::connect` refuses any other.
    pub const LAYOUT_ID: u32 = {{ model.layout_id }};

{% include "drivers/rust/types.rs" %}
{%- for inputs in model.arguments() %}

    /// The arguments of kernel `{{ inputs.kernel }}`.
{%- if inputs.derives_default() %}
    #[derive(Clone, Copy, Debug, Default, PartialEq)]
{%- else %} An array holds a wide number, lowest byte first.
    #[derive(Clone, Copy, Debug, PartialEq)]
{%- endif %}
    pub struct {{ inputs.type_name }} {
{%- for field in inputs.fields %}
{{ field.doc.rustdoc(8) }}
        pub {{ field.spelled.rust }}: {{ field.rust_type() }},
{%- endfor %}
    }
{%- if !inputs.derives_default() %}

    impl Default for {{ inputs.type_name }} {
        fn default() -> Self {
            Self {
{%- for field in inputs.fields %}
                {{ field.spelled.rust }}: Bytes::zero(),
{%- endfor %}
            }
        }
    }
{%- endif %}
{%- endfor %}

    /// One instance of the design. It must be the only one that starts these kernels.
    #[derive(Debug)]
    pub struct Driver<B> {
        bus: B,
{%- if model.is_board %}
        segment: Option<u32>,
{%- endif %}
{%- if model.has_runs() %}
        /// For each kernel, an upper bound on its queued, running and uncollected runs.
        outstanding: [u8; {{ model.controlled.len() }}],
        /// Finishes that were collected, and that no wait has reported yet.
        finishes: [u64; {{ model.controlled.len() }}],
{%- endif %}
{%- if model.has_inputs() %}
        /// A cache of the words last written to the arguments and work sizes.
        written: [Option<u32>; {{ model.remembered_words }}],
{%- endif %}
    }

    impl<B: Bus> Driver<B> {
        /// Checks the version and layout ID, and finds which kernels are running. Connect again
        /// after a reset of the hardware.
        pub fn connect(bus: B) -> Result<Self, Error<B::Error>> {
            let mut driver = Self {
                bus,
{%- if model.is_board %}
                segment: None,
{%- endif %}
{%- if model.has_runs() %}
                outstanding: [0; {{ model.controlled.len() }}],
                finishes: [0; {{ model.controlled.len() }}],
{%- endif %}
{%- if model.has_inputs() %}
                written: [None; {{ model.remembered_words }}],
{%- endif %}
            };
{%- if model.has_runs() %}
            let first = driver.identify()?;
            for (index, kernel) in KERNELS.iter().enumerate() {
                let status = if kernel.base == 0 { first } else { driver.status(kernel.base)? };
                // The first launch collects earlier finishes, so that the counter cannot saturate.
                driver.outstanding[index] = if status & DONE == 0 { runs_in(status) } else { kernel.slots };
            }
{%- else %}
            driver.identify()?;
{%- endif %}
            Ok(driver)
        }

        /// The bus, for any other use.
        pub fn bus_mut(&mut self) -> &mut B {
            &mut self.bus
        }

        /// Returns the bus.
        pub fn into_bus(self) -> B {
            self.bus
        }
{%- if model.is_board %}

        /// Resets control, pipes, globals and kernels, and waits until that ends. Arguments and
        /// work sizes stay.
        pub fn reset(&mut self) -> Result<(), Error<B::Error>> {
            self.bus.write32(SOFTWARE_RESET, 0).map_err(Error::Bus)?;
            self.poll("reset", |driver| Ok(driver.bus.read32(SOFTWARE_RESET).map_err(Error::Bus)? != 0))?;
{%- if model.has_runs() %}
            self.outstanding.fill(0);
            self.finishes.fill(0);
{%- endif %}
            Ok(())
        }
{%- endif %}
{%- for each in model.calls() %}

{{ each.doc.rustdoc(8) }}
        pub fn {{ each.name }}(&mut self
{%- match each.action %}
{%- when Action::SetArgs(inputs) -%}
, args: &{{ inputs.type_name }}) -> Result<(), Error<B::Error>> {
            let mut words = [0; {{ inputs.words }}];
{%- for field in inputs.fields %}
            {{ field_of(field) }}.put(&mut words, args.{{ field.spelled.rust }})?;
{%- endfor %}
{{- update(inputs) }}
{%- when Action::ReadArgs(inputs) -%}
) -> Result<{{ inputs.type_name }}, Error<B::Error>> {
            let words: [u32; {{ inputs.words }}] = self.load_all({{ "{:#x}"|format(inputs.address) }})?;
            Ok({{ inputs.type_name }} {
{%- for field in inputs.fields %}
                {{ field.spelled.rust }}: {{ field_of(field) }}.get(&words),
{%- endfor %}
            })
{%- when Action::SetNdrange(inputs) -%}
, range: &NdRange<'_>) -> Result<(), Error<B::Error>> {
            let words = range.words()?;
{{- update(inputs) }}
{%- when Action::Launch(inputs) -%}
, args: &{{ inputs.type_name }}) -> Result<(), Error<B::Error>> {
            self.set_args_{{ inputs.kernel }}(args)?;
            self.start_{{ inputs.kernel }}()
{%- when Action::Start(kernel) -%}
) -> Result<(), Error<B::Error>> {
            self.begin_run({{ kernel }})
{%- when Action::Wait(kernel) -%}
) -> Result<u64, Error<B::Error>> {
            self.end_runs({{ kernel }})
{%- when Action::Read(place) -%}
) -> Result<{{ place.field.rust_type() }}, Error<B::Error>> {
            self.take(Place::<{{ place.words }}>({{ field_of(place.field) }}, {{ place_of(place) }}))
{%- when Action::TryRead(place) -%}
) -> Result<Option<{{ place.field.rust_type() }}>, Error<B::Error>> {
            self.take_if_free(Place::<{{ place.words }}>({{ field_of(place.field) }}, {{ place_of(place) }}))
{%- when Action::Write(place) -%}
, value: {{ place.field.rust_type() }}) -> Result<(), Error<B::Error>> {
            self.give(Place::<{{ place.words }}>({{ field_of(place.field) }}, {{ place_of(place) }}), value)
{%- when Action::TryWrite(place) -%}
, value: {{ place.field.rust_type() }}) -> Result<bool, Error<B::Error>> {
            self.give_if_free(Place::<{{ place.words }}>({{ field_of(place.field) }}, {{ place_of(place) }}), value)
{%- endmatch %}
        }
{%- endfor %}
    }

{% include "drivers/rust/inside.rs" %}

{% include "drivers/rust/fields.rs" %}
}
{%- else %}
// `{{ model.name }}` has no registers, so there is nothing here for a host to read or write.
{%- endif %}
