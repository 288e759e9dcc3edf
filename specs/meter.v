// Multiplies each sample by the global gain, and raises the global peak to the largest result.

`default_nettype none

module meter (
  input  wire        clock,
  input  wire        resetn,

  input  wire        arg_mute,

  input  wire [7:0]  global_gain,
  input  wire [15:0] global_peak,
  output wire        global_peak_write,
  output wire [15:0] global_peak_writedata,

  input  wire [11:0] samples_data,
  input  wire        samples_valid,
  output wire        samples_ready,

  output reg  [15:0] scaled_data,
  output reg         scaled_valid,
  input  wire        scaled_ready
);

  wire [15:0] product;
  wire [3:0]  fraction_unused;

  assign {product, fraction_unused} = {8'd0, samples_data} * {12'd0, global_gain};
  assign samples_ready              = !scaled_valid || scaled_ready;

  always @(posedge clock) begin
    if (samples_ready) scaled_data <= arg_mute ? 16'd0 : product;
  end

  always @(posedge clock) begin
    if (!resetn)            scaled_valid <= 1'b0;
    else if (samples_ready) scaled_valid <= samples_valid;
  end

  assign global_peak_write     = scaled_valid && scaled_data > global_peak;
  assign global_peak_writedata = scaled_data;

endmodule

`default_nettype wire
