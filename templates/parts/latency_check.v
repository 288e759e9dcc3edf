    if (LATENCY < 1) begin : check_latency
      error_LATENCY_must_be_at_least_1 error ();
    end
