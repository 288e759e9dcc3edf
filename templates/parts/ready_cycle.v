  // Bit n is ready as it was n cycles ago. A beat moves only in a ready cycle.
  reg  [LATENCY:1] past_ready_q;
  wire [LATENCY:0] ready_history = {past_ready_q, ready};
  wire             ready_cycle   = ready_history[LATENCY];

  always @(posedge clock) begin
    if (!resetn) past_ready_q <= {LATENCY{1'b0}};
    else         past_ready_q <= ready_history[LATENCY-1:0];
  end
