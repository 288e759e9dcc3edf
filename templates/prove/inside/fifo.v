  localparam _PERIOD = (1 << ADDRESS_BITS) - 1;

  function [ADDRESS_BITS-1:0] _step(input [ADDRESS_BITS-1:0] state);
    _step = {state, ~^(state & TAPS)};
  endfunction

  // Whether two states are equal, given their distances in steps from a third.
  function _are_equal(input [ADDRESS_BITS:0] far, input [ADDRESS_BITS:0] near);
    _are_equal = far == near || (far == _PERIOD && near == 0);
  endfunction

  // Three model LFSRs, for the read address, the write address and the watched slot, and the
  // distances of the last two from the first.
  reg [ADDRESS_BITS-1:0] _reader, _writer, _slot;
  reg [ADDRESS_BITS:0]   _to_writer, _to_slot;
  reg                    _in_ram;

  always @(posedge clock) begin
    if (fetch) _reader <= _step(_reader);
    if (push)  _writer <= _step(_writer);
    if (push != fetch) _to_writer <= fetch ? _to_writer - 1'b1 : _to_writer + 1'b1;
    if (_picks && push) begin
      _slot    <= _writer;
      _to_slot <= _to_writer - fetch;
      _in_ram  <= 1'b1;
    end else if (fetch) begin
      _to_slot <= _to_slot - 1'b1;
      _in_ram  <= _in_ram && _to_slot != 0;
    end
    if (!resetn) {_reader, _writer, _to_writer, _in_ram} <= 0;
  end

  wire _is_in_range = _to_writer <= _PERIOD;

  always @* if (!$initstate) begin
    // These hold for any LFSR with the full period, whatever the FIFO does. cragen checks the
    // period of TAPS by stepping through it.
    if (_is_in_range) begin
      assume ((_writer == _reader) == _are_equal(_to_writer, 0));
      if (_in_ram && _to_slot <= _to_writer) begin
        assume ((_slot == _reader) == _are_equal(_to_slot, 0));
        assume ((_slot == _writer) == _are_equal(_to_writer, _to_slot));
      end
    end

    no_word_of_the_RAM_is_read_as_it_is_written:
      assert (!(in_ready && fetch && write_address_q == read_address_q));

    lemma_the_addresses_follow_the_LFSR:
      assert (read_address_q == _reader && write_address_q == _writer);
    lemma_the_RAM_holds_the_other_beats:
      assert (_is_in_range && _held == _to_writer + out_valid
              && ram_has_data_q == (_to_writer != 0));
    lemma_the_watched_beat_is_in_the_RAM:
      assert (_in_ram == (_watching && !(_ahead == 0 && out_valid)));
    if (_in_ram) begin
      lemma_the_watched_beat_keeps_its_place:
        assert (_to_slot < _to_writer && _ahead == _to_slot + out_valid);
      lemma_the_watched_beat_is_unchanged:
        assert (ram_q[_slot] == _watched);
    end
  end
