// Checks the copy of an argument or work size that a run gets.

module _argument #(
  parameter BITS = 8
) (
  input wire            clock,
  input wire            start,
  input wire            in_run,
  input wire [BITS-1:0] source,
  input wire [BITS-1:0] port
);

  reg [BITS-1:0] past_source, past_port;

  always @(posedge clock) begin
    past_source <= source;
    past_port   <= port;
  end

  always @* if (!$initstate) begin
    a_run_gets_its_argument_as_it_was_before_its_start:
      assert (!start || port == past_source);
    an_argument_is_stable_through_its_run:
      assert (!in_run || start || port == past_port);

    the_next_argument_is_prepared_during_a_run:
      cover (in_run && port != source);
  end

endmodule
