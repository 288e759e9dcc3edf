// PicoRV32 with its default parameters, running the program in memory.v.

module bench (
  input  wire        clock,
  input  wire        resetn,
  output wire [31:0] checksum,
  output wire [31:0] rounds,
  output wire [31:0] result
);
  wire        valid, is_fetch, fetch_ready, data_ready;
  wire [3:0]  strobes;
  wire [31:0] address, instruction, stored, loaded;

  picorv32 cpu (
    .clk        (clock),
    .resetn     (resetn),
    .mem_valid  (valid),
    .mem_instr  (is_fetch),
    .mem_ready  (fetch_ready || data_ready),
    .mem_addr   (address),
    .mem_wdata  (stored),
    .mem_wstrb  (strobes),
    .mem_rdata  (fetch_ready ? instruction : loaded),
    .pcpi_wr    (1'b0),
    .pcpi_rd    (32'd0),
    .pcpi_wait  (1'b0),
    .pcpi_ready (1'b0),
    .irq        (32'd0)
  );

  memory memory (
    .clock         (clock),
    .resetn        (resetn),
    .fetch_valid   (valid && is_fetch),
    .fetch_address (address),
    .fetch_ready   (fetch_ready),
    .instruction   (instruction),
    .data_valid    (valid && !is_fetch),
    .data_address  (address),
    .strobes       (strobes),
    .stored        (stored),
    .data_ready    (data_ready),
    .loaded        (loaded),
    .checksum      (checksum),
    .rounds        (rounds),
    .result        (result)
  );
endmodule
