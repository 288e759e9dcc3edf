// Sends y * arg_stride + x for each work item of a two-dimensional range, as one packet a run.

`default_nettype none

module raster (
  input  wire        clock,
  input  wire        resetn,

  input  wire        start,
  output wire        done,

  input  wire [31:0] work_dim,
  input  wire [31:0] work_group_size,
  input  wire [31:0] global_size_x,
  input  wire [31:0] global_size_y,
  input  wire [31:0] global_size_z,
  input  wire [31:0] num_groups_x,
  input  wire [31:0] num_groups_y,
  input  wire [31:0] num_groups_z,
  input  wire [31:0] local_size_x,
  input  wire [31:0] local_size_y,
  input  wire [31:0] local_size_z,
  input  wire [63:0] global_offset_x,
  input  wire [63:0] global_offset_y,
  input  wire [63:0] global_offset_z,
  input  wire [15:0] arg_stride,

  output wire [31:0] addresses_data,
  output wire        addresses_valid,
  input  wire        addresses_ready,
  output wire        addresses_startofpacket,
  output wire        addresses_endofpacket
);

  reg [31:0] x_q;
  reg [31:0] y_q;
  reg [31:0] line_address_q;
  reg        addresses_valid_q;

  wire [31:0] stride    = {16'd0, arg_stride};
  wire        moves     = addresses_valid_q && addresses_ready;
  wire        ends_line = x_q == global_size_x - 32'd1;

  assign addresses_data          = line_address_q + x_q;
  assign addresses_valid         = addresses_valid_q;
  assign addresses_startofpacket = x_q == 32'd0 && y_q == 32'd0;
  assign addresses_endofpacket   = ends_line && y_q == global_size_y - 32'd1;
  assign done                    = moves && addresses_endofpacket;

  always @(posedge clock) begin
    if (!resetn || done) addresses_valid_q <= 1'b0;
    else if (start)      addresses_valid_q <= 1'b1;
  end

  always @(posedge clock) begin
    if (start) begin
      x_q            <= 32'd0;
      y_q            <= 32'd0;
      line_address_q <= global_offset_y[31:0] * stride + global_offset_x[31:0];
    end else if (moves && ends_line) begin
      x_q            <= 32'd0;
      y_q            <= y_q + 32'd1;
      line_address_q <= line_address_q + stride;
    end else if (moves) begin
      x_q <= x_q + 32'd1;
    end
  end

  // Synthesis drops the registers behind these.
  wire unused_sizes = &{
    1'b0, work_dim, work_group_size, global_size_z, num_groups_x, num_groups_y, num_groups_z,
    local_size_x, local_size_y, local_size_z, global_offset_x[63:32], global_offset_y[63:32],
    global_offset_z
  };

endmodule

`default_nettype wire
