{% extends "parts/module.v" %}
{% block parameters %}#(
  parameter LANES = 8,
  parameter SLOT_BITS = 4
) {% endblock %}
{% block ports %}
  input  wire                 clock,
  input  wire                 resetn,

  // The addressed word: its slot, and which of its bytes are mirrored, from byte 0 up.
  input  wire [SLOT_BITS-1:0] slot,
  input  wire [LANES-1:0]     mirrored,

  // Read data comes in the next cycle. It is 0 in each byte that is not mirrored.
  input  wire                 read,
  output wire [8*LANES-1:0]   readdata,
  input  wire                 write,
  input  wire [8*LANES-1:0]   writedata,
  input  wire [LANES-1:0]     byteenable,
  output wire                 pause   // no access may come in the next cycle
{%- endblock %}
{% block body %}

  localparam [SLOT_BITS:0] FIRST = 0;
  localparam [SLOT_BITS:0] ONE   = 1;

  // A RAM has no reset, so a sweep clears it afterwards, a slot a cycle.
  reg  [SLOT_BITS:0]   sweep;
  wire                 cleared    = sweep[SLOT_BITS];
  wire [SLOT_BITS-1:0] write_slot = cleared ? slot : sweep[SLOT_BITS-1:0];

  always @(posedge clock) begin
    if (!resetn)       sweep <= FIRST;
    else if (!cleared) sweep <= sweep + ONE;
  end

  assign pause = !resetn || !cleared;

  reg hit;
  always @(posedge clock) begin
    if (read) hit <= mirrored[0];
  end

  genvar n;
  generate
    for (n = 0; n < LANES; n = n + 1) begin : lane
      // Bit 8 says that the host has written the byte. The sweep clears only that, so the data needs
      // no gate on its way in. The bus never reads and writes in one cycle.
      (* no_rw_check, ramstyle = "no_rw_check" *)
      reg [8:0] ram [0:(1 << SLOT_BITS)-1];
      reg [8:0] entry;

      always @(posedge clock) begin
        if (!cleared || (write && byteenable[n] && mirrored[n])) begin
          ram[write_slot] <= {cleared, writedata[8*n +: 8]};
        end
        if (read) entry <= ram[slot];
      end

      assign readdata[8*n +: 8] = {8{hit && entry[8]}} & entry[7:0];
    end
  endgenerate
{%- endblock %}
