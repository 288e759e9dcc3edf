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

  output wire [15:0] scaled_data,
  output wire        scaled_valid,
  input  wire        scaled_ready
);

  reg [15:0] scaled_data_q;
  reg        scaled_valid_q;

  wire [15:0] product;
  wire [3:0]  fraction_unused;

  assign {product, fraction_unused} = {8'd0, samples_data} * {12'd0, global_gain};
  assign samples_ready              = !scaled_valid_q || scaled_ready;

  always @(posedge clock) begin
    if (samples_ready) scaled_data_q <= arg_mute ? 16'd0 : product;
  end

  always @(posedge clock) begin
    if (!resetn)            scaled_valid_q <= 1'b0;
    else if (samples_ready) scaled_valid_q <= samples_valid;
  end

  assign scaled_data  = scaled_data_q;
  assign scaled_valid = scaled_valid_q;

  assign global_peak_write     = scaled_valid_q && scaled_data_q > global_peak;
  assign global_peak_writedata = scaled_data_q;

endmodule

`default_nettype wire
