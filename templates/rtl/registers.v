{% extends "parts/module.v" %}
{% block ports %}{{ ports }}{% endblock %}
{% block body %}
{%- for block in blocks %}

{{ block.control }}
{%- for register in block.host_registers %}

{{ register.comment }}
{%- if let Some(declaration) = register.declaration %}
  {{ declaration }};
{%- endif %}
{%- for word in register.words %}
  always @(posedge clock) begin
    if (!resetn) begin
      {{ word.target }} <= {{ word.bits }}'d0;
    end else if (bus_write && bus_address == {{ word.address }}) begin
{%- for lane in word.lanes %}
      if (bus_byteenable[{{ lane.index }}]) {{ lane.target }} <= bus_writedata{{ lane.source }};
{%- endfor %}
    end
  end
{%- endfor %}
{%- if let Some(valid) = register.always_valid %}
  assign {{ valid }} = 1'b1;
{%- endif %}
{%- endfor %}
{%- if !block.copies.is_empty() %}

  // The kernel's arguments follow the staged ones between runs, and freeze from start through
  // done. The kernel is free during reset, so its second cycle clears them.
  always @(posedge clock) begin
    if ({{ block.free }}) begin
{%- for (port, staged) in super::parts::aligned_pairs(block.copies) %}
      {{ port }} <= {{ staged }};
{%- endfor %}
    end
  end
{%- endif %}
{%- for register in block.kernel_registers %}

{{ register.comment }}
  {{ register.declaration }};
  always @(posedge clock) begin
    if (!resetn) {{ register.name }} <= {{ register.bits }}'d0;
    else if ({{ register.valid }}) {{ register.name }} <= {{ register.data }};
  end
  assign {{ register.ready }} = 1'b1;
{%- endfor %}
{%- endfor %}

  assign irq =
{%- for block in blocks %}
{%- if loop.first %} {% else %}
    || {% endif %}{{ block.finished }}
{%- endfor %};

  // Intel's headers also place the finish counter in the upper half of its word.
  wire upper_half_only = bus_byteenable[3:0] == 4'd0 && bus_byteenable[7:4] != 4'd0;

  // Arguments and unmapped words read as 0.
  always @(posedge clock) begin
    case (bus_address)
{%- for word in readable %}
      // {{ word.title }}
      {{ word.address }}: bus_readdata <= {{ word.value }};
{%- endfor %}
      default: bus_readdata <= {{ data_bits }}'d0;
    endcase
  end
{{- unused }}
{%- endblock %}
