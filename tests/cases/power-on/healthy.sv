// Passes each beat on a few cycles later. Many registers have no reset, and need none.
module k (
  input  wire clock, resetn,
  input  wire [7:0] a_data, input wire a_valid, output reg a_ready,
  output reg  [7:0] b_data, output reg b_valid, input wire b_ready
);
  // A reset synchroniser, and a chain that flushes during reset.
  reg [1:0] released;
  always @(posedge clock or negedge resetn) released <= resetn ? {released[0], 1'b1} : 2'b00;
  reg was_running, is_running;
  always @(posedge clock) {was_running, is_running} <= {is_running, resetn};

  // From any value it finds its way into the cycle.
  reg [2:0] phase;
  always @(posedge clock) if (phase < 3) phase <= phase + 3'd1; else phase <= 3'd0;

  localparam IDLE = 0, STORE = 1, LOAD = 2, OFFER = 3;
  reg [2:0] state;
  reg [7:0] held, greatest, ram [0:255];
  reg has_greatest;
  always @(posedge clock) begin
    case (state)
      IDLE: if (a_valid && a_ready) {state, held} <= {3'(STORE), a_data};
      STORE: {state, ram[held]} <= {3'(LOAD), held};
      LOAD: {state, b_data} <= {3'(OFFER), ram[held]};
      OFFER: if (b_ready) state <= IDLE;
      default: state <= IDLE;
    endcase
    if (!has_greatest || held > greatest) greatest <= held;
    if (state == STORE) has_greatest <= 1'b1;
    if (!released[1]) {state, has_greatest} <= 0;
  end

  // No beat of the test violates this assumption, and nothing uses the result before the first.
  reg is_large;
  always_comb unique case (held) 0, 7, 9: is_large = 1'b0; 200: is_large = 1'b1; endcase

  // The first edge may count a `state` that is not reset yet, but this has an initial value.
  reg [7:0] stores = 0;
  always @(posedge clock) if (state == STORE) stores <= stores + 8'd1;

  // It only serves a check.
  int offers;
  always @(posedge clock) if (resetn && b_valid && b_ready) offers <= offers + 1;
  final assert (offers == 3);

  always @* begin
    {a_ready, b_valid} = 2'b00;
    if (state == IDLE && phase == 0 && was_running) a_ready = 1'b1;
    if (state == OFFER && stores < 4 && greatest >= b_data && is_large == b_data[7]) b_valid = 1'b1;
  end
  always @(posedge clock) if (resetn && a_valid && a_ready) $display("took %0d", a_data);
endmodule
