{% extends "parts/module.v" %}
{% block ports %}{{ ports }}{% endblock %}
{% block body %}

  reg writing;
  reg reading;  // a read was taken in the last cycle

  // A write waits until its address and data are both on offer, and its response has room. Then
  // both are taken together, so neither has to be stored.
  wire writing_d = !writing && awvalid && wvalid && (!bvalid || bready){% if can_pause %} && !bus_pause{% endif %};
  wire rvalid_d  = reading || (rvalid && !rready);

  always @(posedge clock) begin
    if (!resetn) begin
      writing <= 1'b0;
      bvalid  <= 1'b0;
      arready <= 1'b0;
      reading <= 1'b0;
      rvalid  <= 1'b0;
    end else begin
      writing <= writing_d;
      bvalid  <= writing || (bvalid && !bready);
      // The registers serve one access a cycle, and keep their read data only until the next read.
      arready <= !writing_d && !bus_read && !rvalid_d{% if can_pause %} && !bus_pause{% endif %};
      reading <= bus_read;
      rvalid  <= rvalid_d;
    end
  end

  assign awready = writing;
  assign wready  = writing;

  assign bus_address    = writing ? awaddr{{ word_bits }} : araddr{{ word_bits }};
  assign bus_read       = arvalid && arready;
  assign bus_write      = writing;
  assign bus_writedata  = wdata;
  assign bus_byteenable = writing ? wstrb : {{ read_lanes }};
  assign rdata          = bus_readdata;

  // Every access is OKAY, mapped or not.
  assign bresp = 2'b00;
  assign rresp = 2'b00;
{{- unused }}
{%- endblock %}
