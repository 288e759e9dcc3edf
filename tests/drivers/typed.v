// The kernel of typed.yaml. A run lasts 40 cycles, so a driver that reads too soon gets old results.
module echo (
  input  wire         clock,
  input  wire         resetn,
  input  wire         start,
  output wire         done,
  input  wire [31:0]  work_dim, work_group_size,
  input  wire [31:0]  global_size_x, global_size_y, global_size_z,
  input  wire [31:0]  num_groups_x, num_groups_y, num_groups_z,
  input  wire [31:0]  local_size_x, local_size_y, local_size_z,
  input  wire [63:0]  global_offset_x, global_offset_y, global_offset_z,
  input  wire [327:0] arg_cfg,
  input  wire [11:0]  arg_scale,
  input  wire [2:0]   arg_state,
  output wire [327:0] result_copy,
  output wire [12:0]  result_last_y,
  output wire [2:0]   result_next,
  output wire [11:0]  result_scale
);

  reg [5:0] left;

  always @(posedge clock) begin
    if (!resetn)           left <= 6'd0;
    else if (start)        left <= 6'd40;
    else if (left != 6'd0) left <= left - 6'd1;
  end

  assign done = left == 6'd1;
  // The padding is set, and a driver must ignore it.
  assign result_copy   = arg_cfg | {8'hff, 302'd0, 2'b11, 16'd0};
  assign result_last_y = arg_cfg[75:63];
  assign result_next   = arg_state + 3'd1;
  assign result_scale  = arg_scale;

endmodule
