  // A write to any byte of the highest word commits the value.
  {{ self::wire(commit.strobe) }}
{%- if let Some((pending, loads)) = commit.pending %}

  // The staged bytes that were written since the last commit. Only these are committed, since the
  // value's other bytes may have changed in the meantime.
  {{ self::reg(pending) }};
  always @(posedge {{ commit.clocked.clock }}) begin
    {{ self::branch(4, "if", &commit.clears_pending()) }}
      {{ pending }} <= {{ pending.bits }}'d0;
    end else begin
{%- for load in loads %}
      {{ self::load(6, load) }}
{%- endfor %}
    end
  end
{%- endif %}
