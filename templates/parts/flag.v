{{ Comment::new(2, flag.title, "") }}
  wire {{ flag.write.0 }} = {{ flag.write.1 }};
{%- if !flag.is_port %}
  reg  {{ flag.flip_flop }};
{%- endif %}
  always @(posedge {{ flag.clocked.clock }}) begin
    if (!{{ flag.clocked.reset }}) {{ flag.flip_flop }} <= 1'b0;
    else {{ " ".repeat(flag.clocked.reset.name.len()) }}  {{ flag.flip_flop }} <= {{ flag.next }};
  end
{%- for assign in self::aligned(flag.assigns, "=") %}
  assign {{ assign }};
{%- endfor %}
