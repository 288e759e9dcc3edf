  // Bit n is set if an item entered the kernel n enabled clock edges ago.
  reg  [LATENCY:1] in_flight_q;
  wire [LATENCY:0] items = {in_flight_q, item_valid};

  always @(posedge clock) begin
    if (!resetn)     in_flight_q <= {LATENCY{1'b0}};
    else if (enable) in_flight_q <= items[LATENCY-1:0];
  end

  assign result_valid = items[LATENCY];
