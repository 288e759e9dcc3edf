  // A beat moves only in a ready cycle, which comes LATENCY cycles after ready is high. With a
  // ready latency, valid may be high only in such a cycle.
  wire ready_cycle;
  wire may_offer;

  generate
    if (LATENCY == 0) begin : no_latency
      assign ready_cycle = ready;
      assign may_offer   = 1'b1;
    end else begin : with_latency
      // Bit n is ready as it was n cycles ago.
      reg  [LATENCY:1] past_ready_q;
      wire [LATENCY:0] ready_history = {past_ready_q, ready};

      always @(posedge clock) begin
        if (!resetn) past_ready_q <= {LATENCY{1'b0}};
        else         past_ready_q <= ready_history[LATENCY-1:0];
      end

      assign ready_cycle = ready_history[LATENCY];
      assign may_offer   = past_ready_q[LATENCY];
    end
  endgenerate
