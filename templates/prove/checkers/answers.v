// The data of a read, on either bus.

module _answers #(
  parameter WORD_BYTES = 8
) (
  input wire                    clock,
  input wire                    reads,
  // What the map has at the address of this cycle.
  input wire [8*WORD_BYTES-1:0] shown,
  input wire                    valid,
  input wire [8*WORD_BYTES-1:0] data
);

  reg [8*WORD_BYTES-1:0] answer;
  always @(posedge clock) if (reads) answer <= shown;

  always @* if (!$initstate) begin
    a_read_gives_what_the_map_has_at_its_address_and_zeros_elsewhere: assert (!valid || data == answer);

    a_read_gives_something: cover (valid && data != 0);
  end

endmodule
