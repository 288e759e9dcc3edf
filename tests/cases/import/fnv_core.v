// FNV-1a over blocks of eight bytes, with the ports of a hash core: `init` takes the first block,
// and `next` each later one.
module fnv_core (
    input  wire          clk,
    input  wire          reset_n,
    input  wire          init,
    input  wire          next,
    input  wire [63 : 0] block,
    output wire          ready,
    output reg  [31 : 0] digest,
    output reg           digest_valid
);
  reg [3 : 0] left;
  assign ready = left == 0;

  always @(posedge clk or negedge reset_n) begin
    if (!reset_n) begin
      left <= 4'd0;
      digest <= 32'h0;
      digest_valid <= 1'b0;
    end else if (ready && (init || next)) begin
      left <= 4'd8;
      digest_valid <= 1'b0;
      if (init) digest <= 32'h811c9dc5;
    end else if (!ready) begin
      left <= left - 4'd1;
      digest <= (digest ^ {24'h0, block[8*left-1-:8]}) * 32'h01000193;
      digest_valid <= left == 1;
    end
  end
endmodule
