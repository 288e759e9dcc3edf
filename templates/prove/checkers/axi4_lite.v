// Checks the AXI4-Lite agent, for any host that does not withdraw a write.

module _axi4_lite #(
  // Then _axi_errors checks the responses.
  parameter HAS_ERRORS = 0
) (
  input  wire       clock,
  input  wire       resetn,
  // A board's software reset is in progress, or a RAM is being cleared after reset.
  input  wire       is_paused,
  input  wire       awvalid,
  input  wire       awready,
  input  wire       wvalid,
  input  wire       wready,
  input  wire       bvalid,
  input  wire       bready,
  input  wire [1:0] bresp,
  input  wire       arvalid,
  input  wire       arready,
  input  wire       rvalid,
  input  wire       rready,
  input  wire [1:0] rresp,
  output wire       reads,
  output wire       writes,
  // A read was accepted in the previous cycle.
  input  wire       reading
);

  assign reads  = resetn && arvalid && arready;
  assign writes = resetn && awvalid && awready;

  reg       was_reset, address_waits, data_waits, had_room;
  reg [1:0] writes_pending, reads_pending;

  always @(posedge clock) begin
    was_reset      <= !resetn;
    address_waits  <= awvalid && !awready;
    data_waits     <= wvalid && !wready;
    had_room       <= !bvalid || bready;
    writes_pending <= writes_pending + writes - (bvalid && bready);
    reads_pending  <= reads_pending + reading - (rvalid && rready);
    if (!resetn) {address_waits, data_waits, writes_pending, reads_pending} <= 0;
  end

  wire write_is_due = address_waits && data_waits && had_room && !is_paused;
  wire may_read     = !was_reset && !is_paused && !awready && !reading && !rvalid;

  always @* if (!$initstate) begin
    the_host_holds_a_write:
      assume (!resetn || ((!address_waits || awvalid) && (!data_waits || wvalid)));

    the_address_and_data_of_a_write_are_taken_together:
      assert (awready == wready);
    a_write_is_taken_as_soon_as_its_response_has_room:
      assert (awready == write_is_due);
    a_read_is_taken_whenever_the_agent_is_free:
      assert (arready == may_read);
    every_write_gets_one_response_that_holds_until_taken:
      assert (bvalid == writes_pending);
    every_read_gets_one_response_that_holds_until_taken:
      assert (rvalid == reads_pending);
    if (!HAS_ERRORS) begin
      every_response_is_OKAY:
        assert (bresp == 0 && rresp == 0);
    end

    lemma_no_write_is_taken_while_a_response_waits:
      assert (!(awready && bvalid));
    lemma_no_read_is_taken_while_a_response_waits:
      assert (!(reading && rvalid));

    both_responses_are_stalled:
      cover (bvalid && !bready && rvalid && !rready);
  end

endmodule
