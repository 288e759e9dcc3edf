// Says whether ready was high LATENCY cycles ago.

module _ready_cycle #(
  parameter LATENCY = 0
) (
  input  wire             clock,
  input  wire             resetn,
  input  wire             ready,
  input  wire [LATENCY:1] actual,
  output wire             ready_cycle
);

  generate
    if (LATENCY == 0) begin
      assign ready_cycle = ready;
    end else begin : late
      _delay #(.LATENCY(LATENCY)) readies (
        .clock(clock), .resetn(resetn), .enable(1'b1), .in(ready), .actual(actual),
        .out(ready_cycle)
      );
    end
  endgenerate

endmodule
