// SERV with its default parameters, running the program in memory.v.

module bench (
  input  wire        clock,
  input  wire        resetn,
  output wire [31:0] checksum,
  output wire [31:0] rounds,
  output wire [31:0] result
);
  wire        fetch_valid, fetch_ready, data_valid, data_ready, is_store;
  wire [3:0]  selected;
  wire [31:0] fetch_address, instruction, data_address, stored, loaded;

  serv_rf_top cpu (
    .clk         (clock),
    .i_rst       (!resetn),
    .i_timer_irq (1'b0),
    .o_ibus_adr  (fetch_address),
    .o_ibus_cyc  (fetch_valid),
    .i_ibus_rdt  (instruction),
    .i_ibus_ack  (fetch_ready),
    .o_dbus_adr  (data_address),
    .o_dbus_dat  (stored),
    .o_dbus_sel  (selected),
    .o_dbus_we   (is_store),
    .o_dbus_cyc  (data_valid),
    .i_dbus_rdt  (loaded),
    .i_dbus_ack  (data_ready),
    .i_ext_rd    (32'd0),
    .i_ext_ready (1'b0)
  );

  memory memory (
    .clock         (clock),
    .resetn        (resetn),
    .fetch_valid   (fetch_valid),
    .fetch_address (fetch_address),
    .fetch_ready   (fetch_ready),
    .instruction   (instruction),
    .data_valid    (data_valid),
    .data_address  (data_address),
    .strobes       (is_store ? selected : 4'd0),
    .stored        (stored),
    .data_ready    (data_ready),
    .loaded        (loaded),
    .checksum      (checksum),
    .rounds        (rounds),
    .result        (result)
  );
endmodule
