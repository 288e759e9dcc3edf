  // Bit n of items is set if an item entered n enabled edges ago.
  reg  [LATENCY:1] in_flight;
  wire [LATENCY:0] items = {in_flight, item_valid};

  assign result_valid = items[LATENCY];

  always @(posedge clock) begin
    if (!resetn)     in_flight <= {LATENCY{1'b0}};
    else if (enable) in_flight <= items[LATENCY-1:0];
  end
