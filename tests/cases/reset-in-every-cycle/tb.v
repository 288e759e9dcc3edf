// Makes a software reset in each cycle of a copy and of two streams of packets, at three traffic rates.
// Only `resetn`, once, reaches the memory, the sources and the sinks. It prints each violation, and then the counts.
module tb;
  reg clock = 0, resetn = 0;
  always #5 clock = !clock;
  integer seed = 1, pace = 100, i;
  function willing(input integer percent); willing = $unsigned($random(seed)) % 100 < percent; endfunction

  reg [10:0] address; reg [63:0] writedata; reg read = 0, write = 0;
  wire [63:0] readdata; wire waitrequest, readdatavalid;

  // The memory has two ports onto the same words.
  reg [31:0] m [0:255], rd_data, rd_at, wr_at;
  reg rd_valid = 0, rd_wait = 1, wr_wait = 1;
  wire rd, wr; wire [31:0] rd_address, wr_address, wr_data; wire [3:0] rd_count, wr_count, wr_lanes;
  integer rd_left = 0, wr_left = 0, cut_reads = 0, cut_writes = 0, stalled_commands = 0;
  wire [31:0] at = wr_left == 0 ? wr_address / 4 : wr_at;
  wire rd_busy = rd_wait || rd_left != 0;
  wire [109:0] commands = {rd, rd_address, rd_count, wr, wr_address, wr_count, wr_lanes, wr_data};
  reg [109:0] past_commands; reg rd_stalled = 0, wr_stalled = 0;
  always @(posedge clock) if (resetn) begin
    if (rd_stalled && commands[109:73] !== past_commands[109:73]) $display("a stalled read changed");
    if (wr_stalled && commands[72:0] !== past_commands[72:0]) $display("a stalled write changed");
    {past_commands, rd_stalled, wr_stalled} <= {commands, rd && rd_busy, wr && wr_wait};
    {rd_wait, wr_wait, rd_valid} <= {!willing(pace), !willing(pace), 1'b0};
    if (rd_left != 0 && willing(pace)) begin
      rd_valid <= 1; rd_data <= m[rd_at]; rd_left <= rd_left - 1; rd_at <= rd_at + 1;
    end
    if (rd && !rd_busy) begin rd_left <= rd_count; rd_at <= rd_address / 4; end
    if (wr && !wr_wait) begin
      if (wr_lanes != 0) m[at] <= wr_data;
      wr_at <= at + 1; wr_left <= (wr_left == 0 ? wr_count : wr_left) - 1;
    end
  end

  // Each beat is the next number from 1, and a packet is five of them.
  function is_first(input [15:0] beat); is_first = beat % 5 == 1; endfunction
  function is_last(input [15:0] beat); is_last = beat % 5 == 0; endfunction
  reg sending = 0;

  reg [15:0] axi_next = 1; reg axi_valid = 0, axi_out_ready = 0;
  wire axi_ready, axi_out_valid, axi_out_last; wire [15:0] axi_out; wire [1:0] axi_out_keep;
  wire [19:0] axi_offer = {axi_out_valid, axi_out_last, axi_out_keep, axi_out};
  reg [19:0] past_offer; reg axi_stalled = 0; integer stalled_beats = 0;
  always @(posedge clock) if (resetn) begin
    if (axi_valid && axi_ready) axi_next <= axi_next + 1;
    if (!axi_valid || axi_ready) axi_valid <= willing(pace) && (sending || !is_first(axi_next + axi_valid));
    axi_out_ready <= willing(pace);
    if (axi_stalled && axi_offer !== past_offer) $display("a stalled beat changed");
    if (axi_out_valid && axi_out_keep !== 2'b11) $display("tkeep leaves out a byte");
    {past_offer, axi_stalled} <= {axi_offer, axi_out_valid && !axi_out_ready};
  end

  reg [15:0] late_next = 1; reg [6:1] granted = 0; reg [2:0] late_out_ready = 0; reg late_willing = 0;
  wire late_ready, late_out_valid, late_out_first, late_out_last; wire [15:0] late_out;
  wire late_valid = granted[6] && late_willing && (sending || !is_first(late_next));
  always @(posedge clock) if (resetn) begin
    {granted, late_out_ready, late_willing} <= {granted[5:1], late_ready, late_out_ready[1:0], willing(pace), willing(pace)};
    if (late_valid) late_next <= late_next + 1;
    if (late_out_valid && !late_out_ready[2]) $display("valid is high outside a ready cycle");
    if (late_out_valid && late_out_first != is_first(late_out)) $display("startofpacket is wrong");
  end

  // Bit 1 is high in the last cycle of a software reset. The first packet that begins later must arrive, with all after it.
  reg [1:0] resetting = 0;
  wire resets = write && !waitrequest && address == 6;
  always @(posedge clock) begin
    resetting <= {resetting[0], resets};
    if (resets) begin
      cut_reads = cut_reads + (rd_left > 1); cut_writes = cut_writes + (wr_left > 1);
      stalled_commands = stalled_commands + (rd && rd_busy || wr && wr_wait);
      stalled_beats = stalled_beats + (axi_out_valid && !axi_out_ready);
    end
  end
  packets axi (clock, resetting[1], axi_next + (axi_valid && axi_ready), axi_out_valid && axi_out_ready, axi_out, axi_out_last);
  packets late (clock, resetting[1], late_next + late_valid, resetn && late_out_valid, late_out, late_out_last);

  t dut (.clock(clock), .resetn(resetn), .kernel_interface_address(address), .kernel_interface_read(read), .kernel_interface_write(write),
    .kernel_interface_writedata(writedata), .kernel_interface_byteenable(8'hff), .kernel_interface_waitrequest(waitrequest),
    .kernel_interface_readdata(readdata), .kernel_interface_readdatavalid(readdatavalid),
    .dma_src_address(rd_address), .dma_src_read(rd), .dma_src_readdata(rd_data), .dma_src_readdatavalid(rd_valid),
    .dma_src_waitrequest(rd_busy), .dma_src_burstcount(rd_count),
    .dma_dst_address(wr_address), .dma_dst_write(wr), .dma_dst_writedata(wr_data), .dma_dst_byteenable(wr_lanes),
    .dma_dst_waitrequest(wr_wait), .dma_dst_burstcount(wr_count),
    .axi_in_tdata(axi_next), .axi_in_tvalid(axi_valid), .axi_in_tready(axi_ready), .axi_in_tlast(is_last(axi_next)), .axi_in_tkeep(2'b11),
    .axi_out_tdata(axi_out), .axi_out_tvalid(axi_out_valid), .axi_out_tready(axi_out_ready), .axi_out_tlast(axi_out_last), .axi_out_tkeep(axi_out_keep),
    .late_in_data(late_next), .late_in_valid(late_valid), .late_in_ready(late_ready),
    .late_in_startofpacket(is_first(late_next)), .late_in_endofpacket(is_last(late_next)),
    .late_out_data(late_out), .late_out_valid(late_out_valid), .late_out_ready(late_out_ready[0]),
    .late_out_startofpacket(late_out_first), .late_out_endofpacket(late_out_last));

  task put(input [13:0] where, input [63:0] value); begin
    address <= where / 8; writedata <= value; write <= 1;
    @(posedge clock); while (waitrequest) @(posedge clock);
    write <= 0;
  end endtask
  task poll(input [13:0] where); reg [31:0] value; begin
    value = 0;
    while (value == 0) begin
      address <= where / 8; read <= 1;
      @(posedge clock); while (waitrequest) @(posedge clock);
      read <= 0;
      while (!readdatavalid) @(posedge clock);
      value = readdata;
    end
  end endtask
  task copy(input [31:0] from, to, words); begin put('h1080, {to, from}); put('h1088, words); put('h1008, 1); end endtask

  // Words 0 to 15 go to 64. After the reset, words 32 to 41 go to 128, or if the host has polled, to 64 again.
  integer delay, to;
  task round(input polls); begin
    for (i = 0; i < 256; i = i + 1) m[i] = i < 64 ? i + 1 : 0;
    sending <= 1;
    copy(0, 4 * 64, 16); repeat (delay) @(posedge clock); put('h30, 0);
    if (polls) begin poll('h30); for (i = 64; i < 80; i = i + 1) m[i] = 0; end
    to = polls ? 64 : 128;
    copy(4 * 32, 4 * to, 10); poll('h1030);
    for (i = 64; i < 256; i = i + 1) begin
      if (i >= to && i < to + 10 ? m[i] !== i - to + 33 : m[i] !== 0 && (polls || i >= 80 || m[i] !== i - 63))
        $display("word %0d is %0d, after a reset in cycle %0d", i, m[i], delay);
    end
    sending <= 0;
    while (axi.due != axi_next || late.due != late_next || axi_valid) @(posedge clock);
  end endtask

  initial begin
    repeat (3) @(posedge clock); resetn <= 1; @(posedge clock);
    // A word that a read from before `resetn` might bring must not hold the port off.
    force rd_valid = 1; @(posedge clock) #1 release rd_valid;
    for (pace = 100; pace > 0; pace = pace - 35) for (delay = 0; delay < 60; delay = delay + 1) begin round(0); round(1); end
    $display("cut: %0d reads, %0d writes, %0d and %0d packets; stalled: %0d commands, %0d beats",
             cut_reads, cut_writes, axi.closed, late.closed, stalled_commands, stalled_beats);
    $finish;
  end
  initial #5000000 begin $display("it hangs"); $finish; end
endmodule

// The output is a prefix of the input before a reset, a last beat of zeros if that ends in mid-packet, and then every later packet.
module packets (input clock, input is_reset, input [15:0] next_in, input moves, input [15:0] beat, input last);
  reg [15:0] due = 1, resumes = 1;
  integer closed = 0;
  always @(posedge clock) begin
    if (moves === 1'b1) begin
      if (beat === 0 && last && due % 5 != 1 && (due < resumes || is_reset)) begin due = 0; closed = closed + 1; end
      else if (last !== (beat % 5 == 0)) $display("%m: beat %0d has the wrong last", beat);
      else if (beat === due || (beat === resumes && due < resumes && (due == 0 || due % 5 == 1))) due = beat + 1;
      else $display("%m: beat %0d leaves, and not %0d", beat, due);
    end
    if (is_reset) resumes = (next_in + 3) / 5 * 5 + 1;
  end
endmodule
