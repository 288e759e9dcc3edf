// A line of LATENCY bits, beside the shell's own, and how many of them are set.

module _delay #(
  parameter LATENCY = 1,
  parameter IS_COUNTED = 1,
  parameter COUNT_BITS = $clog2(LATENCY + 2)
) (
  input  wire                  clock,
  input  wire                  resetn,
  input  wire                  enable,
  input  wire                  in,
  input  wire [LATENCY:1]      actual,
  output wire                  out,
  output wire [COUNT_BITS-1:0] count
);

  reg  [LATENCY:1] line;
  wire [LATENCY:0] history = {line, in};
  wire [LATENCY:1] adds_up;

  assign out = line[LATENCY];

  always @(posedge clock) begin
    if (enable)  line <= history[LATENCY-1:0];
    if (!resetn) line <= 0;
  end

  // A solver cannot follow one long sum through a shift, so each stage counts the bits up to itself.
  genvar n;
  generate
    if (IS_COUNTED) begin : counted
      for (n = 1; n <= LATENCY; n = n + 1) begin : stage
        reg  [COUNT_BITS-1:0] sum;
        wire [COUNT_BITS-1:0] earlier;
        if (n == 1) assign earlier = 0;
        else        assign earlier = stage[n-1].sum;
        always @(posedge clock) sum <= !resetn ? 1'b0 : enable ? earlier + in : sum;
        assign adds_up[n] = sum == earlier + line[n] && sum <= n;
      end
      assign count = stage[LATENCY].sum;
    end else begin
      assign adds_up = ~0;
      assign count   = 0;
    end
  endgenerate

  always @* if (!$initstate) begin
    lemma_the_delay_line_follows_its_input: assert (actual == line && (!IS_COUNTED || &adds_up));
  end

endmodule
