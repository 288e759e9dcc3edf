{% extends "parts/module.v" %}
{% block ports %}{{ ports }}{% endblock %}
{% block body %}
{%- if can_pause %}

  reg paused;
  always @(posedge clock) paused <= bus_pause;

  // A command offered during reset or a pause is held off rather than lost. The registers ignore
  // the bus during reset, so only a pause gates the strobes.
  assign waitrequest = !resetn || paused;
{%- else %}

  // A command offered during reset is held off rather than lost. The registers ignore the bus
  // then, so the strobes need no gating.
  assign waitrequest = !resetn;
{%- endif %}

  assign bus_address    = address;
  assign bus_read       = read{% if can_pause %} && !paused{% endif %};
  assign bus_write      = write{% if can_pause %} && !paused{% endif %};
  assign bus_writedata  = writedata;
  assign bus_byteenable = byteenable;
  assign readdata       = bus_readdata;

  reg reading;
  always @(posedge clock) begin
    if (!resetn) begin
      reading       <= 1'b0;
      readdatavalid <= 1'b0;
    end else begin
      reading       <= bus_read;
      readdatavalid <= reading;
    end
  end
{%- endblock %}
