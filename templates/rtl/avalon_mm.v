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
{%- if has_errors %}

  localparam [1:0] OKAY       = 2'b00;
  localparam [1:0] SLAVEERROR = 2'b10;

  reg       writing_q;  // a write was accepted in the previous cycle
  reg       writeresponsevalid_q;
  reg [1:0] errors_q;   // for the accesses of the last two cycles

  // A write is answered as late as a read, so that responses stay in order and never collide.
  always @(posedge clock) begin
    if (!resetn) begin
      writing_q            <= 1'b0;
      writeresponsevalid_q <= 1'b0;
      errors_q             <= 2'b00;
    end else begin
      writing_q            <= bus_write;
      writeresponsevalid_q <= writing_q;
      errors_q             <= {errors_q[0], (bus_read || bus_write) && bus_error};
    end
  end

  assign writeresponsevalid = writeresponsevalid_q;
  assign response           = errors_q[1] ? SLAVEERROR : OKAY;
{%- endif %}
{%- endblock %}
