// Multiplies arg_count samples by arg_factor. The spec decides these ports, and `cragen check`
// reports any that does not match.

{% include "parts/file_start.v" %}

module scale (
  input  wire        clock,
  input  wire        resetn,  // synchronous, active low

  // start and done are each high for one cycle of a run. The arguments are stable between them.
  input  wire        start,
  output wire        done,
  input  wire [7:0]  arg_factor,
  input  wire [15:0] arg_count,

  // A beat moves in a cycle with valid and ready both high, whatever protocol the other end uses.
  input  wire [7:0]  samples_data,
  input  wire        samples_valid,
  output wire        samples_ready,

  output wire [15:0] scaled_data,
  output wire        scaled_valid,
  input  wire        scaled_ready
);

  reg        running_q;
  reg [15:0] remaining_q;

  // Between runs, samples wait in their pipe.
  wire wants_sample = running_q && remaining_q != 16'd0;

  assign samples_ready = wants_sample && scaled_ready;
  assign scaled_valid  = wants_sample && samples_valid;
  assign scaled_data   = {8'd0, samples_data} * {8'd0, arg_factor};

  assign done = running_q && remaining_q == 16'd0;

  always @(posedge clock) begin
    if (!resetn || done) running_q <= 1'b0;
    else if (start)      running_q <= 1'b1;
  end

  always @(posedge clock) begin
    if (start)                             remaining_q <= arg_count;
    else if (scaled_valid && scaled_ready) remaining_q <= remaining_q - 16'd1;
  end

endmodule

{% include "parts/file_end.v" %}
