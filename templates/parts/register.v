{{ Comment::new(2, stored.title, stored.description) }}
{%- if let Some(signal) = stored.declared %}
  {{ self::reg(signal) }};
{%- endif %}
{%- for word in stored.words %}
  always @(posedge {{ stored.clocked.clock }}) begin
    if (!{{ stored.clocked.reset }}) begin
      {{ word.target }} <= {{ word.after_reset }};
{%- match (word.hardware_write.as_ref(), word.host_write.as_ref()) %}
{%- when (None, Some(host)) %}
    end else if ({{ host.condition }}) begin
{%- for load in self::host_loads(host) %}
      {{ load }};
{%- endfor %}
{%- when (Some((strobe, data)), None) %}
    end else if ({{ strobe }}) begin
      {{ word.target }} <= {{ data }};
{%- when (Some((strobe, data)), Some(host)) %}
    end else begin
      if ({{ strobe }}) {{ word.target }} <= {{ data }};
      if ({{ host.condition }}) begin  // last, so that the host's bytes win
{%- for load in self::host_loads(host) %}
        {{ load }};
{%- endfor %}
      end
{%- when (None, None) %}
{%- endmatch %}
    end
  end
{%- endfor %}
{%- for assign in self::aligned(stored.assigns, "=") %}
  assign {{ assign }};
{%- endfor %}
