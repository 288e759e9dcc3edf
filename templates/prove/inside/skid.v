  always @* if (!$initstate) begin
    lemma_older_is_full_unless_a_single_beat_has_just_entered:
      assert (older_full_q ? _held != 0 : _held != 2);
    lemma_the_second_beat_is_in_newer:
      assert (!(_watching && _ahead == 1) || newer_q == _watched);
  end
