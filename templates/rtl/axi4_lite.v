{% extends "parts/module.v" %}
{% block ports %}{{ ports }}{% endblock %}
{% block body %}

  localparam [1:0] OKAY = 2'b00;

  reg writing_q;  // a write is accepted in this cycle
  reg bvalid_q;
  reg arready_q;
  reg reading_q;  // a read was accepted in the previous cycle
  reg rvalid_q;

  // A write waits until its address and data are both valid, and its response has room. Then both
  // are accepted together, so neither has to be stored.
  wire write_waits       = !writing_q && awvalid && wvalid;
  wire response_has_room = !bvalid_q || bready;

  wire writing_d = write_waits && response_has_room{% if can_pause %} && !bus_pause{% endif %};
  wire bvalid_d  = writing_q || (bvalid_q && !bready);
  wire rvalid_d  = reading_q || (rvalid_q && !rready);

  // The registers serve one access a cycle, and keep their read data only until the next read.
  wire arready_d = !writing_d && !bus_read && !rvalid_d{% if can_pause %} && !bus_pause{% endif %};

  always @(posedge clock) begin
    if (!resetn) begin
      writing_q <= 1'b0;
      bvalid_q  <= 1'b0;
      arready_q <= 1'b0;
      reading_q <= 1'b0;
      rvalid_q  <= 1'b0;
    end else begin
      writing_q <= writing_d;
      bvalid_q  <= bvalid_d;
      arready_q <= arready_d;
      reading_q <= bus_read;
      rvalid_q  <= rvalid_d;
    end
  end

  assign bus_address    = writing_q ? awaddr{{ word_bits }} : araddr{{ word_bits }};
  assign bus_read       = arvalid && arready_q;
  assign bus_write      = writing_q;
  assign bus_writedata  = wdata;
  assign bus_byteenable = writing_q ? wstrb : {{ read_lanes }};

  assign awready = writing_q;
  assign wready  = writing_q;
  assign bvalid  = bvalid_q;
  assign arready = arready_q;
  assign rvalid  = rvalid_q;
  assign rdata   = bus_readdata;
{%- if has_errors %}

  localparam [1:0] SLVERR = 2'b10;

  reg write_error_q;
  reg read_error_q;

  // Each holds until the next access of its kind, which waits for this one's response to be taken.
  always @(posedge clock) begin
    if (!resetn) begin
      write_error_q <= 1'b0;
      read_error_q  <= 1'b0;
    end else begin
      if (bus_write) write_error_q <= bus_error;
      if (bus_read)  read_error_q  <= bus_error;
    end
  end

  assign bresp = write_error_q ? SLVERR : OKAY;
  assign rresp = read_error_q ? SLVERR : OKAY;
{%- else %}

  // Every access succeeds, even one to an address that has no register.
  assign bresp = OKAY;
  assign rresp = OKAY;
{%- endif %}
{{- unused }}
{%- endblock %}
