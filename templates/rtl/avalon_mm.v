{% extends "parts/module.v" %}
{% block ports %}{{ ports }}{% endblock %}
{% block body %}
{%- if can_pause %}

  reg paused_q;

  // It needs no reset, since bus_pause has a known value while resetn is low.
  always @(posedge clock) begin
    paused_q <= bus_pause;
  end

  // A command offered during reset or a pause is held off rather than lost. The registers ignore
  // the bus during reset, so only a pause gates the strobes.
  assign waitrequest = !resetn || paused_q;
{%- else %}

  // A command offered during reset is held off rather than lost. The registers ignore the bus
  // during reset, so the strobes need no gating.
  assign waitrequest = !resetn;
{%- endif %}

  assign bus_address    = address;
  assign bus_read       = read{% if can_pause %} && !paused_q{% endif %};
  assign bus_write      = write{% if can_pause %} && !paused_q{% endif %};
  assign bus_writedata  = writedata;
  assign bus_byteenable = byteenable;

  reg reading_q;  // a read was accepted in the previous cycle
  reg readdatavalid_q;

  always @(posedge clock) begin
    if (!resetn) begin
      reading_q       <= 1'b0;
      readdatavalid_q <= 1'b0;
    end else begin
      reading_q       <= bus_read;
      readdatavalid_q <= reading_q;
    end
  end

  assign readdata      = bus_readdata;
  assign readdatavalid = readdatavalid_q;
{%- endblock %}
