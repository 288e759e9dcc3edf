  always @* if (!$initstate) begin
    lemma_older_is_full_unless_a_lone_beat_has_just_landed: assert (older_full ? _held != 0 : _held != 2);
    lemma_the_second_beat_is_in_newer: assert (!(_watching && _ahead == 1) || newer == _watched);
  end
