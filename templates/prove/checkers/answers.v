// Checks the data of a read, on either bus.

module _answers #(
  parameter WORD_BYTES = 8
) (
  input wire                    clock,
  input wire                    reading,
  // What the register map holds at the read's address, if that address is watched.
  input wire [8*WORD_BYTES-1:0] shown,
  input wire                    is_watched,
  input wire                    valid,
  input wire [8*WORD_BYTES-1:0] data,

  // From inside the shell, for the lemmas.
  input wire [8*WORD_BYTES-1:0] chosen
);

  reg [8*WORD_BYTES-1:0] answer;
  reg                    is_known;
  always @(posedge clock) if (reading) {is_known, answer} <= {is_watched, shown};

  always @* if (!$initstate) begin
    a_read_gives_what_the_map_has_at_its_address_and_zeros_elsewhere:
      assert (!(valid && is_known) || data == answer);

    lemma_a_read_chooses_its_word:
      assert (!(reading && is_watched) || chosen == shown);

    a_read_gives_a_value_other_than_0:
      cover (valid && is_known && data != 0);
  end

endmodule
