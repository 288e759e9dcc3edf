// Each beat picks one register, and comes back as 0xff if that holds a bad value. A line that starts
// with `//r` is the fix.
module toggle (input wire clock, clear, flip, output bit flag);
  /* verilator no_inline_module */
  always @(posedge clock) begin
    if (flip) flag <= !flag;
    //r if (clear) flag <= 1'b0;
  end
endmodule

module k (
  input  wire clock, resetn,
  input  wire [7:0] a_data, input wire a_valid, output wire a_ready,
  output reg  [7:0] b_data, output wire b_valid, input wire b_ready
);
  assign a_ready = b_ready, b_valid = a_valid;
  wire is_written = a_valid && a_data == 99;

  typedef struct { logic four_state; bit two_state; } state_t;
  typedef struct { int count; } inner_t;
  typedef struct { bit spare; inner_t inner; } pair_t;
  state_t state;
  pair_t pairs [2];
  reg [7:0] rare;
  wire toggled;
  toggle toggle (.clock, .clear(!resetn), .flip(is_written), .flag(toggled));

  always @(posedge clock) begin
    rare <= rare == 77 ? rare : 8'd0;
    if (is_written) begin
      state.four_state <= 1'b1;
      state.two_state <= 1'b1;
      pairs[1].inner.count <= -1;
    end
    //r if (!resetn) begin
    //r   state.four_state <= 1'b0;
    //r   state.two_state <= 1'b0;
    //r   pairs[0].spare <= 1'b0;
    //r   pairs[1].spare <= 1'b0;
    //r   pairs[0].inner.count <= 0;
    //r   pairs[1].inner.count <= 0;
    //r end
  end

  always @* begin
    b_data = a_data;
    case (a_data)
      1: if (state.four_state) b_data = 8'hff;
      2: if (state.two_state) b_data = 8'hff;
      3: if (pairs[1].inner.count < 0) b_data = 8'hff;
      4: if (toggled) b_data = 8'hff;
      5: if (rare != 0) b_data = 8'hff;
      default: ;
    endcase
  end
endmodule
