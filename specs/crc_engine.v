// The CRC of a packet, most significant bit first. It was not written for cragen: its reset is active
// high, it speaks AXI4-Stream, and it has a ready output in place of done.
module crc_engine #(
  parameter WIDTH = 16,
  parameter [WIDTH-1:0] POLYNOMIAL = 'h1021
) (
  input  wire             clk,
  input  wire             rst,

  input  wire             init,    // begins a packet
  input  wire [WIDTH-1:0] seed,
  input  wire             invert,  // inverts the result
  output reg              ready,   // high between packets
  output wire [WIDTH-1:0] crc,

  input  wire [7:0]       s_axis_tdata,
  input  wire             s_axis_tvalid,
  output wire             s_axis_tready,
  input  wire             s_axis_tlast,

  output reg  [15:0]      byte_count,
  output wire             led
);
  reg [WIDTH-1:0] state;
  reg [WIDTH-1:0] next;
  integer         n;

  always @* begin
    next = state;
    for (n = 7; n >= 0; n = n - 1) begin
      next = (next << 1) ^ (POLYNOMIAL & {WIDTH{next[WIDTH-1] ^ s_axis_tdata[n]}});
    end
  end

  always @(posedge clk) begin
    if (rst) begin
      ready      <= 1'b1;
      byte_count <= 16'd0;
    end else if (init) begin
      ready <= 1'b0;
      state <= seed;
    end else if (s_axis_tvalid && s_axis_tready) begin
      ready      <= s_axis_tlast;
      state      <= next;
      byte_count <= byte_count + 16'd1;
    end
  end

  assign s_axis_tready = !ready;
  assign crc           = state ^ {WIDTH{invert}};
  assign led           = !ready;
endmodule
