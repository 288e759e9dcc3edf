{% extends "parts/module.v" %}
{% block parameters %}#(
  parameter WIDTH = 8,
  parameter ADDRESS_BITS = 4,
  // The taps of a maximal-length LFSR that is ADDRESS_BITS wide, from TAPS_TABLE below.
  parameter [ADDRESS_BITS-1:0] TAPS = 4'b1100,
  // Set this for a source with no backpressure, whose first beat may come straight after reset.
  parameter [0:0] READY_IN_RESET = 1'b0
) {% endblock %}
{% block ports %}
{%- include "parts/storage_ports.v" %}
{%- endblock %}
{% block body %}

  localparam [ADDRESS_BITS-1:0] FIRST_ADDRESS = 0;

  // The addresses are equal only when the RAM is empty or full, and then only one port is in use.
  // So the RAM needs no logic for a read during a write.
  (* no_rw_check, ramstyle = "no_rw_check" *)
  reg [WIDTH-1:0] ram_q [0:(1 << ADDRESS_BITS)-2];

  reg [ADDRESS_BITS-1:0] write_address_q;
  reg [ADDRESS_BITS-1:0] read_address_q;
  reg                    ram_has_data_q;
  reg                    in_ready_q;
  reg                    out_valid_q;
  reg [WIDTH-1:0]        out_data_q;

  // The addresses are LFSRs, which need no carry chain. An LFSR never reaches all ones, so the RAM
  // is one word short, and out_data_q holds that beat. A successor is the next address in turn.
  wire write_feedback = ~^(write_address_q & TAPS);
  wire read_feedback  = ~^(read_address_q & TAPS);

  wire [ADDRESS_BITS-1:0] write_successor = {write_address_q[ADDRESS_BITS-2:0], write_feedback};
  wire [ADDRESS_BITS-1:0] read_successor  = {read_address_q[ADDRESS_BITS-2:0], read_feedback};

  wire output_is_free = !out_valid_q || out_ready;
  wire push           = in_valid && in_ready_q;
  wire fetch          = ram_has_data_q && output_is_free;
  wire ram_fills      = in_valid && write_successor == read_address_q;
  wire ram_empties    = fetch && read_successor == write_address_q;

  // A reset here would turn the RAM into flip-flops. The next free word is written whether or not a
  // beat comes, so that the write enable comes straight from a flip-flop.
  always @(posedge clock) begin
    if (in_ready_q) ram_q[write_address_q] <= in_data;
    if (fetch)      out_data_q <= ram_q[read_address_q];
  end

  always @(posedge clock) begin
    if (!resetn) begin
      write_address_q <= FIRST_ADDRESS;
      read_address_q  <= FIRST_ADDRESS;
      ram_has_data_q  <= 1'b0;
      in_ready_q      <= READY_IN_RESET;
      out_valid_q     <= 1'b0;
    end else begin
      if (push)  write_address_q <= write_successor;
      if (fetch) read_address_q  <= read_successor;
      ram_has_data_q <= push || (ram_has_data_q && !ram_empties);
      // If the output is free, the RAM is empty or gives up a word now, so it will have room.
      in_ready_q     <= output_is_free || (in_ready_q && !ram_fills);
      out_valid_q    <= ram_has_data_q || (out_valid_q && !out_ready);
    end
  end

  assign in_ready  = in_ready_q;
  assign out_valid = out_valid_q;
  assign out_data  = out_data_q;
{%- let widths = crate::design::lfsr::WIDTHS %}
{%- let widest = *widths.end() %}

{% include "parts/parameter_checks.v" %}
  // Taps with a shorter period would overwrite stored beats. The table has the taps of each width,
  // from {{ widest }} bits down to {{ widths.start() }}.
  localparam [{{ widths.clone().count() }}*{{ widest }}-1:0] TAPS_TABLE = {
{%- for bits in widths.clone().rev() %}
{%- if loop.index0 % 8 == 0 %}
   {% endif %} {{ widest }}'h{{ "{:06x}"|format(crate::design::lfsr::taps(*bits)) }}{% if !loop.last %},{% endif %}
{%- endfor %}
  };

  generate
    if (ADDRESS_BITS < {{ widths.start() }} || ADDRESS_BITS > {{ widest }}) begin : check_address_bits
      error_ADDRESS_BITS_must_be_from_{{ widths.start() }}_to_{{ widest }} error ();
    end else if (TAPS != TAPS_TABLE[{{ widest }}*(ADDRESS_BITS-{{ widths.start() }}) +: ADDRESS_BITS]) begin : check_taps
      error_TAPS_must_match_TAPS_TABLE error ();
    end
  endgenerate
{%- endblock %}
