  // A read only decodes its address in the cycle that it comes. Written with `? :`, the test of the
  // row becomes a synchronous clear, which a flip-flop does without a LUT.
  reg reading;
{%- for (name, _) in selects %}
  reg {{ name }};
{%- endfor %}
  always @(posedge clock) begin
    if (!resetn) reading <= 1'b0;
    else         reading <= bus_read;
    if (bus_read) begin
{%- for (name, condition) in crate::emit::parts::text::aligned_pairs(selects) %}
      {{ name }} <= {{ condition }};
{%- endfor %}
    end
  end
{%- if !counters.is_empty() %}

  // A wider host's read of a finish counter comes as two. The second must not take a finish, which
  // that host would throw away.
{%- endif %}
{%- for counter in counters %}
  wire {{ counter.reads_low }} = {{ counter.condition }};
  reg  {{ counter.was_low }};
  always @(posedge clock) begin
    if (!resetn || bus_write) {{ counter.was_low }} <= 1'b0;
    else if (reading)         {{ counter.was_low }} <= {{ counter.reads_low }};
  end
{%- endfor %}
{%- if !effects.is_empty() %}

  // A width adapter can make a read with no byte enabled, whose data nobody takes. It has no effect.
{%- for (target, value) in crate::emit::parts::text::aligned_pairs(effects) %}
  assign {{ target }} = {{ value }};
{%- endfor %}
{%- endif %}

  // The word is taken in the cycle after its read. One that is not listed reads as 0.
  {{ word_declaration }};
  always @* begin
    word = {{ start }};
{%- for word in words %}
{{ word.comment }}
    word = word | ({{ word.mask }} & {{ word.value }});
{%- endfor %}
  end

  always @(posedge clock) begin
    if (!resetn)      bus_readdata <= {{ zero }};
    else if (reading) bus_readdata <= word;
  end
