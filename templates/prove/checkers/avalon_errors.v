// Checks the responses of an Avalon-MM agent that reports errors.

module _avalon_errors (
  input wire       clock,
  input wire       resetn,
  input wire       writes,
  // This cycle's access touches no byte that could serve it.
  input wire       misses,
  input wire       readdatavalid,
  input wire       writeresponsevalid,
  input wire [1:0] response,
  // A read was accepted in the previous cycle.
  input wire       reading,

  input wire       writing,
  input wire [1:0] errors
);

  localparam [1:0] OKAY = 2'b00, SLAVEERROR = 2'b10;

  // Bit n is about the access of n cycles ago. Reads take as long, so responses are in order.
  reg [2:1] wrote, missed;

  always @(posedge clock) begin
    wrote  <= {wrote[1], writes};
    missed <= {missed[1], misses};
    if (!resetn) wrote <= 0;
  end

  wire is_answered = readdatavalid || writeresponsevalid;

  always @* if (!$initstate) begin
    every_write_is_answered_two_cycles_later:
      assert (!wrote[2] || writeresponsevalid);
    only_a_write_gets_a_write_response:
      assert (wrote[2] || !writeresponsevalid);
    a_write_response_never_comes_with_read_data:
      assert (!(readdatavalid && writeresponsevalid));
    an_access_that_touches_nothing_gets_SLVERR:
      assert (!(is_answered && missed[2]) || response == SLAVEERROR);
    every_other_access_gets_OKAY:
      assert (!(is_answered && !missed[2]) || response == OKAY);

    lemma_an_access_keeps_its_response_in_its_second_cycle:
      assert (writing == wrote[1] && !(reading && writing)
              && (!(reading || writing) || errors[0] == missed[1]));

    a_good_write_is_answered_just_before_a_bad_read:
      cover (writeresponsevalid && !missed[2] && reading && missed[1]);
    a_good_read_is_answered_just_before_a_bad_write:
      cover (readdatavalid && !missed[2] && wrote[1] && missed[1]);
  end

endmodule
