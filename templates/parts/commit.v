  wire {{ commit.strobe }} = {{ commit.condition }};
{%- if let Some((pending, loads)) = commit.pending %}

  // The staged bytes that wait. Only these are committed, since the others may have changed since.
  {{ self::reg(pending) }};
  always @(posedge {{ commit.clocked.clock }}) begin
    if (!{{ commit.clocked.reset }} || {{ commit.strobe }}) begin
      {{ pending }} <= {{ pending.bits }}'d0;
    end else begin
{%- for load in loads %}
      {{ self::load(load) }};
{%- endfor %}
    end
  end
{%- endif %}
