{{ Comment::new(2, stored.title, stored.description) }}
{%- if let Some(signal) = stored.declared %}
  {{ self::reg(signal) }};
{%- endif %}
{%- for word in stored.words %}
  always @(posedge {{ stored.clocked.clock }}) begin
    if (!{{ stored.clocked.reset }}) begin
      {{ self::update(6, word.target, word.after_reset) }}
{%- match (word.hardware_write.as_ref(), word.host_write.as_ref()) %}
{%- when (None, Some(host)) %}
    {{ self::branch(4, "end else if", host.condition) }}
{%- for load in self::host_loads(6, host) %}
      {{ load }}
{%- endfor %}
{%- when (Some((strobe, data)), None) %}
    {{ self::branch(4, "end else if", strobe) }}
      {{ self::update(6, word.target, data) }}
{%- when (Some((strobe, data)), Some(host)) %}
    end else begin
      {{ self::branch(6, "if", strobe) }}
        {{ self::update(8, word.target, data) }}
      end
      // The host's write comes last, so its bytes take priority.
      {{ self::branch(6, "if", host.condition) }}
{%- for load in self::host_loads(8, host) %}
        {{ load }}
{%- endfor %}
      end
{%- when (None, None) %}
{%- endmatch %}
    end
  end
{%- endfor %}
{%- for assign in ASSIGN.aligned(stored.assigns) %}
  {{ assign }};
{%- endfor %}
