{% extends "parts/module.v" %}
{% block ports %}{{ ports }}{% endblock %}
{% block body %}

  // A command offered during reset is held off rather than lost. The registers ignore the bus
  // then, so the strobes need no gating.
  assign waitrequest = !resetn;

  assign bus_address    = address;
  assign bus_read       = read;
  assign bus_write      = write;
  assign bus_writedata  = writedata;
  assign bus_byteenable = byteenable;
  assign readdata       = bus_readdata;

  always @(posedge clock) begin
    if (!resetn) readdatavalid <= 1'b0;
    else         readdatavalid <= read;
  end
{%- endblock %}
