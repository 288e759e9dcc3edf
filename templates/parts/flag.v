{{ Comment::new(2, flag.title, "") }}
  {{ self::wire(flag.write) }}
{%- if !flag.is_port %}
  reg  {{ flag.flip_flop }};
{%- endif %}
  always @(posedge {{ flag.clocked.clock }}) begin
    if (!{{ flag.clocked.reset }}) begin
      {{ flag.flip_flop }} <= 1'b0;
    end else begin
      {{ self::update(6, flag.flip_flop, flag.next) }}
    end
  end
{%- for assign in ASSIGN.aligned(flag.assigns) %}
  {{ assign }};
{%- endfor %}
