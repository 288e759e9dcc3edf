// Checks a finish counter on a 32-bit bus, which a wider host reads as two words in a row.

module _split_counter (
  input wire clock,
  input wire resetn,
  input wire writes,
  input wire reading,
  // This read takes the counter's lower word.
  input wire is_low,
  // While it is high, the upper word gives 0 and takes no finish.
  input wire was_low,

  input wire reads_low
);

  reg expected;
  always @(posedge clock) expected <= resetn && !writes && (reading ? is_low : was_low);

  always @* if (!$initstate) begin
    only_the_next_access_can_be_the_rest_of_a_wide_read:
      assert (was_low == expected);

    lemma_a_read_finds_the_lower_word:
      assert (reads_low == is_low);
  end

endmodule
