{% extends "parts/module.v" %}
{% block parameters %}#(
  // The bytes in a bus word.
  parameter LANES = 8,
  // The RAM holds 2**SLOT_BITS words.
  parameter SLOT_BITS = 4
) {% endblock %}
{% block ports %}
  input  wire                 clock,
  input  wire                 resetn,

  // The addressed word's slot in the RAM, and which of its bytes are mirrored, from byte 0 up.
  input  wire [SLOT_BITS-1:0] slot,
  input  wire [LANES-1:0]     mirrored,

  // Read data comes in the next cycle. It is 0 in each byte that is not mirrored.
  input  wire                 read,
  output wire [8*LANES-1:0]   readdata,
  input  wire                 write,
  input  wire [8*LANES-1:0]   writedata,
  input  wire [LANES-1:0]     byteenable,
  output wire                 pause  // no access may come in the next cycle
{%- endblock %}
{% block body %}

  localparam [SLOT_BITS:0] FIRST = 0;
  localparam [SLOT_BITS:0] ONE   = 1;

  // A RAM has no reset, so this counter sweeps it after reset and clears one slot a cycle.
  reg  [SLOT_BITS:0]   sweep_q;
  wire                 cleared    = sweep_q[SLOT_BITS];
  wire [SLOT_BITS-1:0] write_slot = cleared ? slot : sweep_q[SLOT_BITS-1:0];

  always @(posedge clock) begin
    if (!resetn)       sweep_q <= FIRST;
    else if (!cleared) sweep_q <= sweep_q + ONE;
  end

  assign pause = !resetn || !cleared;

  reg hit_q;  // the latest read was of a mirrored word

  always @(posedge clock) begin
    if (read) hit_q <= mirrored[0];
  end

  // An entry is a byte, and above it a bit that says that the host has written it. The sweep clears
  // only that bit, so the data needs no gate on its way in.
  genvar n;
  generate
    for (n = 0; n < LANES; n = n + 1) begin : lane
      // The bus never reads and writes in the same cycle.
      (* no_rw_check, ramstyle = "no_rw_check" *)
      reg [8:0] ram_q [0:(1 << SLOT_BITS)-1];
      reg [8:0] entry_q;

      wire host_writes = write && byteenable[n] && mirrored[n];
      wire is_written  = entry_q[8];

      always @(posedge clock) begin
        if (!cleared || host_writes) ram_q[write_slot] <= {cleared, writedata[8*n +: 8]};
        if (read)                    entry_q <= ram_q[slot];
      end

      assign readdata[8*n +: 8] = {8{hit_q && is_written}} & entry_q[7:0];
    end
  endgenerate
{%- endblock %}
