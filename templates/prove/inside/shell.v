  // The rest of this module is not shipped. It holds the properties.

  initial begin _starts_in_reset: assume (!resetn); end

  // Yosys joins each of these to the signal of that name as it flattens. A wrong name stays undriven,
  // which its `check` refuses.
{%- for (name, bits) in probes %}
  (* hierconn *) wire [{{ bits - 1 }}:0] {{ name }};
{%- endfor %}
{%- for subject in subjects %}

{{ subject.section }}
{%- for (label, claim) in subject.claims %}
  always @* if (!$initstate) begin {{ label }}: assert ({{ claim }}); end
{%- endfor %}
{%- endfor %}
