// Says whether the source of an AXI4-Stream keeps its rules in this cycle. Nothing is assumed of it.

module _axi_source #(
  parameter WIDTH = 8
) (
  input  wire             clock,
  input  wire             resetn,
  input  wire             valid,
  input  wire             ready,
  input  wire [WIDTH-1:0] payload,
  output wire             keeps_rules
);

  reg             was_reset, was_stalled;
  reg [WIDTH-1:0] past_payload;

  always @(posedge clock) begin
    was_reset    <= !resetn;
    was_stalled  <= valid && !ready;
    past_payload <= payload;
  end

  assign keeps_rules = was_reset ? !valid : !was_stalled || (valid && payload == past_payload);

  always @* if (!$initstate) begin
    a_source_keeps_the_rules_of_AXI:
      cover (keeps_rules && valid);
  end

endmodule
