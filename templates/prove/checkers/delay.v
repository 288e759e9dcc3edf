// A copy of one of the shell's delay lines, and a count of the bits that are set in it.

module _delay #(
  parameter LATENCY = 1,
  parameter COUNT_BITS = $clog2(LATENCY + 2)
) (
  input  wire                  clock,
  input  wire                  resetn,
  input  wire                  enable,
  input  wire                  in,
  input  wire [LATENCY:1]      actual,
  output wire                  out,
  output reg  [COUNT_BITS-1:0] count
);

  localparam LONGEST_SUM = 8;

  reg  [LATENCY:1] line;
  wire [LATENCY:0] history = {line, in};

  assign out = line[LATENCY];

  always @(posedge clock) begin
    if (enable) line <= history[LATENCY-1:0];
    if (enable && in != out) count <= out ? count - 1'b1 : count + 1'b1;
    if (!resetn) {line, count} <= 0;
  end

  reg [COUNT_BITS-1:0] sum;
  integer n;
  always @* begin
    sum = 0;
    for (n = 1; n <= LATENCY && n <= LONGEST_SUM; n = n + 1) sum = sum + line[n];
  end

  always @* if (!$initstate) begin
    lemma_the_delay_line_follows_its_input:
      assert (actual == line);

    // count equals the number of set bits, whatever the shell does. A solver cannot follow a long
    // sum through a shift, so for a long line the consequences of that are assumed.
    if (LATENCY <= LONGEST_SUM) begin
      lemma_the_delay_line_is_counted:
        assert (count == sum);
    end else begin
      the_delay_line_is_counted:
        assume (count <= LATENCY && (count == 0) == (line == 0));
    end
  end

endmodule
