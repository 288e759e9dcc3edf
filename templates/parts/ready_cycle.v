  // Bit n of history is ready as it was n cycles ago.
  reg  [LATENCY:1] past_ready;
  wire [LATENCY:0] history     = {past_ready, ready};
  wire             ready_cycle = history[LATENCY];

  always @(posedge clock) begin
    if (!resetn) past_ready <= {LATENCY{1'b0}};
    else         past_ready <= history[LATENCY-1:0];
  end
