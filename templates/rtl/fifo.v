{% extends "parts/module.v" %}
{% block parameters %}#(
  parameter WIDTH = 8,
  parameter ADDRESS_BITS = 4,
  // The taps of a maximal-length LFSR that is ADDRESS_BITS wide.
  parameter [ADDRESS_BITS-1:0] TAPS = 4'b1100,
  // For a source that cannot wait, whose first beat may come straight after reset.
  parameter [0:0] READY_IN_RESET = 1'b0
) {% endblock %}
{% block ports %}
{%- let in_ready_net = "reg " %}
{%- let out_data_net = "reg " %}
{%- include "parts/storage_ports.v" %}
{%- endblock %}
{% block body %}

  localparam [ADDRESS_BITS-1:0] FIRST_ADDRESS = 0;

  // The addresses are equal only when the RAM is empty or full, and then only one port is in use.
  // So it needs no logic for a read during a write.
  (* no_rw_check, ramstyle = "no_rw_check" *)
  reg [WIDTH-1:0] ram [0:(1 << ADDRESS_BITS)-2];

  reg [ADDRESS_BITS-1:0] write_address;
  reg [ADDRESS_BITS-1:0] read_address;
  reg                    stored;  // the RAM is not empty

  // An LFSR needs no carry chain. It skips the last address, and out_data makes up for that slot.
  wire [ADDRESS_BITS-1:0] write_next = {write_address[ADDRESS_BITS-2:0], ~^(write_address & TAPS)};
  wire [ADDRESS_BITS-1:0] read_next  = {read_address[ADDRESS_BITS-2:0], ~^(read_address & TAPS)};

  wire push  = in_valid && in_ready;
  wire fetch = stored && (!out_valid || out_ready);

  // No reset here, or the RAM would turn into flip-flops. The next free word is written whether or
  // not a beat comes, so the write enable is a flip-flop's output.
  always @(posedge clock) begin
    if (in_ready) ram[write_address] <= in_data;
    if (fetch)    out_data <= ram[read_address];
  end

  always @(posedge clock) begin
    if (!resetn) begin
      write_address <= FIRST_ADDRESS;
      read_address  <= FIRST_ADDRESS;
      stored        <= 1'b0;
      in_ready      <= READY_IN_RESET;
      out_valid     <= 1'b0;
    end else begin
      if (push)  write_address <= write_next;
      if (fetch) read_address  <= read_next;
      stored    <= push || (stored && !(fetch && read_next == write_address));
      // If out_data is free or leaving, the RAM is empty or gives up a word, so there will be room.
      in_ready  <= !out_valid || out_ready || (in_ready && !(in_valid && write_next == read_address));
      out_valid <= stored || (out_valid && !out_ready);
    end
  end
{%- endblock %}
