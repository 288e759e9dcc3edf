{% extends "parts/module.v" %}
{% block parameters %}#(
  // The width of the address and the write data together.
  parameter PAYLOAD_BITS = 64,
  parameter BYTES = 4,
  parameter BURST_BITS = 1,
  // Whether the port can read, and whether it can write.
  parameter [0:0] READS = 1'b1,
  parameter [0:0] WRITES = 1'b1
) {% endblock %}
{% block ports %}
  input  wire                    clock,
  input  wire                    resetn,
  input  wire                    soft_resetn,

  // The kernel.
  input  wire                    in_read,
  input  wire                    in_write,
  input  wire [PAYLOAD_BITS-1:0] in_payload,
  input  wire [BYTES-1:0]        in_byteenable,
  input  wire [BURST_BITS-1:0]   in_burstcount,
  output wire                    in_waitrequest,
  output wire                    in_readdatavalid,

  // The outside port. Its read data goes straight to the kernel.
  output wire                    read,
  output wire                    write,
  output wire [PAYLOAD_BITS-1:0] payload,
  output wire [BYTES-1:0]        byteenable,
  output wire [BURST_BITS-1:0]   burstcount,
  input  wire                    waitrequest,
  input  wire                    readdatavalid,

  // A write from before a software reset is unfinished.
  output wire                    old_write,     // on this port
  input  wire                    any_old_write  // on any port of the shell
{%- endblock %}
{% block body %}

  // At least {{ 1 << crate::design::memory::PENDING_READ_BITS }} reads of any length can be outstanding before the kernel must wait.
  localparam PENDING_BITS = BURST_BITS + {{ crate::design::memory::PENDING_READ_BITS }};

  localparam [BURST_BITS-1:0]   NO_WORDS     = 0;
  localparam [BURST_BITS-1:0]   ONE_WORD     = 1;
  localparam [PENDING_BITS-1:0] NONE_PENDING = 0;

  reg                    recovering_q;     // from a software reset until the old traffic is over
  reg                    stalled_read_q;   // waitrequest stalled a read in the previous cycle
  reg                    stalled_write_q;  // waitrequest stalled a write in the previous cycle
  reg [BURST_BITS-1:0]   unwritten_q;      // words left in the open write burst
  reg [PENDING_BITS-1:0] pending_q;        // words of read data still to come

  // A copy of the latest command, since a kernel in reset no longer holds it stable.
  reg [PAYLOAD_BITS-1:0] past_payload_q;
  reg [BYTES-1:0]        past_byteenable_q;
  reg [BURST_BITS-1:0]   past_burstcount_q;

  // While the kernel is isolated, the guard drives the outside port from its own registers.
  wire is_isolated = recovering_q || !resetn || !soft_resetn;
  wire is_full     = pending_q[PENDING_BITS-1];
  wire in_burst    = unwritten_q != NO_WORDS;

  assign read       = is_isolated ? stalled_read_q : in_read && !is_full;
  assign write      = is_isolated ? stalled_write_q || in_burst : in_write && !is_full;
  assign payload    = is_isolated ? past_payload_q : in_payload;
  assign byteenable = is_isolated ? past_byteenable_q : in_byteenable;
  assign burstcount = is_isolated ? past_burstcount_q : in_burstcount;

  assign in_waitrequest   = waitrequest || is_isolated || is_full;
  assign in_readdatavalid = readdatavalid && !is_isolated;
  assign old_write        = recovering_q && write;

  wire is_stalled  = (read || write) && waitrequest;
  wire read_moves  = read && !waitrequest;
  wire write_moves = write && !waitrequest;

  always @(posedge clock) begin
    if (read || write) begin
      past_payload_q    <= payload;
      past_burstcount_q <= burstcount;
    end
    // The words that the guard adds to finish a burst have no byte enabled.
    past_byteenable_q <= is_stalled ? byteenable : {BYTES{1'b0}};
  end

  // Read data that nobody asked for is not counted. It would wrap the count, and then stall the
  // kernel forever.
  wire has_pending  = pending_q != NONE_PENDING;
  wire word_arrives = readdatavalid && (has_pending || read_moves);

  // The change is signed, so that one adder counts both up and down.
  wire [BURST_BITS-1:0]   words_asked = read_moves ? burstcount : NO_WORDS;
  wire [BURST_BITS:0]     change      = {1'b0, words_asked} - {NO_WORDS, word_arrives};
  wire [PENDING_BITS-1:0] wide_change = {{ "{{" }}(PENDING_BITS-BURST_BITS-1){change[BURST_BITS]}}, change};

  wire [BURST_BITS-1:0] unwritten_d = (in_burst ? unwritten_q : burstcount) - ONE_WORD;

  // A port with no reads, writes or bursts holds those registers in reset, so synthesis drops them.
  always @(posedge clock) begin
    if (!resetn || !READS) begin
      stalled_read_q <= 1'b0;
      pending_q      <= NONE_PENDING;
    end else begin
      stalled_read_q <= read && waitrequest;
      pending_q      <= pending_q + wide_change;
    end

    if (!resetn || !WRITES) stalled_write_q <= 1'b0;
    else                    stalled_write_q <= write && waitrequest;

    if (!resetn || !WRITES || BURST_BITS == 1) unwritten_q <= NO_WORDS;
    else if (write_moves)                      unwritten_q <= unwritten_d;
  end

  // An old write on another port could change memory that the next run uses through this one.
  wire has_old_traffic = read || has_pending || any_old_write;

  always @(posedge clock) begin
    if (!resetn) recovering_q <= 1'b0;
    else         recovering_q <= !soft_resetn || (recovering_q && has_old_traffic);
  end
{%- endblock %}
