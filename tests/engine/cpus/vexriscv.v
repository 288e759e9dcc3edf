// The standard VexRiscv, which has two caches, running the program in memory.v.

module bench (
  input  wire        clock,
  input  wire        resetn,
  output wire [31:0] checksum,
  output wire [31:0] rounds,
  output wire [31:0] result
);
  wire        fetch_valid, fetch_ready, data_valid, data_ready, is_store;
  wire [3:0]  selected;
  wire [29:0] fetch_word, data_word;
  wire [31:0] instruction, stored, loaded;

  VexRiscv cpu (
    .clk                    (clock),
    .reset                  (!resetn),
    .externalResetVector    (32'd0),
    .timerInterrupt         (1'b0),
    .softwareInterrupt      (1'b0),
    .externalInterruptArray (32'd0),
    .iBusWishbone_STB       (fetch_valid),
    .iBusWishbone_ACK       (fetch_ready),
    .iBusWishbone_ADR       (fetch_word),
    .iBusWishbone_DAT_MISO  (instruction),
    .iBusWishbone_ERR       (1'b0),
    .dBusWishbone_STB       (data_valid),
    .dBusWishbone_ACK       (data_ready),
    .dBusWishbone_WE        (is_store),
    .dBusWishbone_ADR       (data_word),
    .dBusWishbone_DAT_MISO  (loaded),
    .dBusWishbone_DAT_MOSI  (stored),
    .dBusWishbone_SEL       (selected),
    .dBusWishbone_ERR       (1'b0)
  );

  memory memory (
    .clock         (clock),
    .resetn        (resetn),
    .fetch_valid   (fetch_valid),
    .fetch_address ({fetch_word, 2'd0}),
    .fetch_ready   (fetch_ready),
    .instruction   (instruction),
    .data_valid    (data_valid),
    .data_address  ({data_word, 2'd0}),
    .strobes       (is_store ? selected : 4'd0),
    .stored        (stored),
    .data_ready    (data_ready),
    .loaded        (loaded),
    .checksum      (checksum),
    .rounds        (rounds),
    .result        (result)
  );
endmodule
