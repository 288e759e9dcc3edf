// Checks the responses of an AXI4-Lite agent that reports errors.

module _axi_errors (
  input wire       clock,
  input wire       resetn,
  input wire       reads,
  input wire       writes,
  // This cycle's access touches no byte that could serve it.
  input wire       misses,
  input wire       bvalid,
  input wire [1:0] bresp,
  input wire       rvalid,
  input wire [1:0] rresp,
  // A read was accepted in the previous cycle.
  input wire       reading
);

  localparam [1:0] OKAY = 2'b00, SLVERR = 2'b10;

  // No access is taken while a response of its kind waits, so each is about the latest.
  reg write_missed, read_missed;

  always @(posedge clock) begin
    if (writes) write_missed <= misses;
    if (reads)  read_missed  <= misses;
  end

  wire [1:0] write_response = write_missed ? SLVERR : OKAY;
  wire [1:0] read_response  = read_missed ? SLVERR : OKAY;

  always @* if (!$initstate) begin
    a_write_gets_SLVERR_exactly_if_it_touches_no_writable_byte:
      assert (!bvalid || bresp == write_response);
    a_read_gets_SLVERR_exactly_if_it_touches_no_register:
      assert (!rvalid || rresp == read_response);

    lemma_a_read_has_its_response_in_its_second_cycle:
      assert (!reading || rresp == read_response);

    a_good_write_is_answered_with_a_bad_read:
      cover (bvalid && !write_missed && rvalid && read_missed);
    a_good_read_is_answered_with_a_bad_write:
      cover (bvalid && write_missed && rvalid && !read_missed);
  end

endmodule
