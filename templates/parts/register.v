{{ comment }}
{%- if let Some(declaration) = declaration %}
  {{ declaration }};
{%- endif %}
{%- for word in words %}
  always @(posedge clock) begin
    if (!{{ reset }}) begin
      {{ word.target }} <= {{ word.after_reset }};
{%- match (word.kernel_write.as_ref(), word.host_write.as_ref()) %}
{%- when (None, Some(host)) %}
    end else if ({{ host.condition }}) begin
{%- for restore in host.from_staging %}
      {{ restore }}
{%- endfor %}
{%- for lane in host.from_bus.iter().flat_map(HostWrite::lanes) %}
      {{ lane }}
{%- endfor %}
{%- when (Some(kernel), None) %}
    end else if ({{ kernel.strobe }}) begin
      {{ word.target }} <= {{ kernel.data }};
{%- when (Some(kernel), Some(host)) %}
    end else begin
      if ({{ kernel.strobe }}) {{ word.target }} <= {{ kernel.data }};
      if ({{ host.condition }}) begin  // last, so that the host's bytes win
{%- for restore in host.from_staging %}
        {{ restore }}
{%- endfor %}
{%- for lane in host.from_bus.iter().flat_map(HostWrite::lanes) %}
        {{ lane }}
{%- endfor %}
      end
{%- when (None, None) %}
{%- endmatch %}
    end
  end
{%- endfor %}
{%- for (target, value) in crate::emit::parts::text::aligned_pairs(assigns) %}
  assign {{ target }} = {{ value }};
{%- endfor %}
