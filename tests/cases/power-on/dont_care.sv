// Each beat picks one register, and comes back as 0xff if that holds a bad value. A simulator takes
// the good branch for an X, but synthesis may give the register any value.
`define X 1'bx

module flop #(parameter SET = 1'b1, FIRST = 1'b0) (input wire clock, resetn, set, output wire q);
  reg by_parameter;
  always @(posedge clock) if (!resetn) by_parameter <= FIRST; else if (set) by_parameter <= SET;
  assign q = by_parameter;
endmodule

module k (
  input  wire clock, resetn,
  input  wire [7:0] a_data, input wire a_valid, output wire a_ready,
  output reg  [7:0] b_data, output wire b_valid, input wire b_ready
);
  assign a_ready = b_ready, b_valid = a_valid;
  wire is_written = a_valid && a_data == 99;

  reg in_reset, at_once, in_initial, through_logic, declared = `X;
  reg [3:0] partly, ram [0:3];
  reg [99:0] wide;
  wire next = resetn ? through_logic || is_written : `X;
  wire from_flop;
  flop #(.FIRST(`X)) flop (.clock, .resetn, .set(is_written), .q(from_flop));

  initial in_initial = `X;
  always @(posedge clock or negedge resetn) if (!resetn) at_once <= `X; else if (is_written) at_once <= 1'b1;
  always @(posedge clock) begin
    through_logic <= next;
    if (is_written) begin
      {in_reset, in_initial, declared} <= 3'b111;
      partly <= partly + 4'd1;
      wide <= wide + 100'd1;
      ram[partly[1:0]] <= partly;
    end
    if (!resetn) begin
      in_reset <= `X;
      partly <= {1'b0, {3{`X}}};
      wide <= {100{`X}};
      for (int i = 0; i < 4; i++) ram[i] <= {4{`X}};
    end
  end

  // These are harmless: the known bits are the only ones that are used, and data is used only if valid.
  reg [3:0] half_known = 4'b1x0x;
  reg [7:0] data;
  always @(posedge clock) if (is_written) half_known <= half_known + 4'd1;
  always @* if (a_valid) data = a_data; else data = 'x;

  always @* begin
    b_data = data;
    case (a_data)
      1: if (in_reset) b_data = 8'hff;
      2: if (at_once) b_data = 8'hff;
      3: if (in_initial) b_data = 8'hff;
      4: if (partly == 5) b_data = 8'hff;
      5: if (from_flop) b_data = 8'hff;
      6: if (wide[70]) b_data = 8'hff;
      7: if (ram[2][3]) b_data = 8'hff;
      8: if (declared) b_data = 8'hff;
      9: if (through_logic) b_data = 8'hff;
      10: if (!half_known[3] || half_known[1]) b_data = 8'hff;
      default: ;
    endcase
  end
endmodule
