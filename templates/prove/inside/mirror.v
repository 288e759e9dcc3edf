  // The rest of this module is not shipped. It exposes the slot that the properties watch.

  wire [SLOT_BITS-1:0] _slot;
  wire                 _is_swept = sweep_q > _slot;
  wire [8*LANES-1:0]   _copy;

  generate
    for (n = 0; n < LANES; n = n + 1) begin : _lane
      wire [8:0] entry = lane[n].ram_q[_slot];
      assign _copy[8*n +: 8] = entry[8] ? entry[7:0] : 8'd0;
    end
  endgenerate
