// Passes each sample on, and after every sixteen sends their mean.

`default_nettype none

module centre_mean (
  input  wire       clock,
  input  wire       resetn,

  input  wire [7:0] samples_data,
  input  wire       samples_valid,
  output wire       samples_ready,

  output wire [7:0] delayed_data,
  output wire       delayed_valid,
  input  wire       delayed_ready,

  output wire [7:0] means_data,
  output wire       means_valid,
  input  wire       means_ready
);

  reg [4:0]  count_q;
  reg [11:0] sum_q;

  assign means_valid = count_q == 5'd16;
  assign means_data  = sum_q[11:4];

  assign delayed_data  = samples_data;
  assign delayed_valid = samples_valid && !means_valid;
  assign samples_ready = delayed_ready && !means_valid;

  always @(posedge clock) begin
    if (!resetn || (means_valid && means_ready)) begin
      count_q <= 5'd0;
      sum_q   <= 12'd0;
    end else if (samples_valid && samples_ready) begin
      count_q <= count_q + 5'd1;
      sum_q   <= sum_q + {4'd0, samples_data};
    end
  end

endmodule

`default_nettype wire
