{%- let clock = reads.clocked.clock.name.as_str() %}
{%- let reset = reads.clocked.reset.name.as_str() %}
{%- let reading = reads.reading.name.as_str() %}
{%- let word = reads.word.name.as_str() %}  // A read only decodes its address in the cycle that it comes. Written with `? :`, the test of the
  // row becomes a synchronous clear, which a flip-flop does without a LUT.
  reg {{ reading }};
{%- for (select, _) in reads.selects %}
  reg {{ select }};
{%- endfor %}
  always @(posedge {{ clock }}) begin
    if (!{{ reset }}) {{ reading }} <= 1'b0;
    else         {{ reading }} <= {{ reads.read }};
    if ({{ reads.read }}) begin
{%- for load in self::aligned(reads.selects, "<=") %}
      {{ load }};
{%- endfor %}
    end
  end
{%- if !reads.split_counters.is_empty() %}

  // A wider host's read of a finish counter comes as two. The second must not take a finish, which
  // that host would throw away.
{%- endif %}
{%- for counter in reads.split_counters %}
  wire {{ counter.reads_low.0 }} = {{ counter.reads_low.1 }};
  reg  {{ counter.was_low }};
  always @(posedge {{ clock }}) begin
    if (!{{ reset }} || {{ reads.write }}) {{ counter.was_low }} <= 1'b0;
    else if ({{ reading }})         {{ counter.was_low }} <= {{ counter.reads_low.0 }};
  end
{%- endfor %}
{%- if !reads.effects.is_empty() %}

  // A width adapter can make a read with no byte enabled, whose data nobody takes. It has no effect.
{%- for assign in self::aligned(reads.effects, "=") %}
  assign {{ assign }};
{%- endfor %}
{%- endif %}

  // The word is taken in the cycle after its read. One that is not listed reads as 0.
  {{ self::reg(reads.word) }};
  always @* begin
    {{ word }} = {{ reads.start }};
{%- for each in reads.words %}
{{ Comment::new(4, each.title, "") }}
    {{ word }} = {{ word }} | ({{ self.masked(each) }});
{%- endfor %}
  end

  always @(posedge {{ clock }}) begin
    if (!{{ reset }})      {{ reads.readdata }} <= {{ reads.word.bits }}'d0;
    else if ({{ reading }}) {{ reads.readdata }} <= {{ word }};
  end
