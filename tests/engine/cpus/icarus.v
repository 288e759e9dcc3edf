// Runs a bench on Icarus for two cycles of reset and `+cycles=N` more, and prints its checksum.

module icarus;
  reg         clock = 0, resetn = 0;
  wire [31:0] checksum;
  integer     cycles;

  bench bench (.clock(clock), .resetn(resetn), .checksum(checksum));

  task tick;
    begin
      #1 clock = 1;
      #1 clock = 0;
    end
  endtask

  initial begin
    if (!$value$plusargs("cycles=%d", cycles)) $fatal(1, "give +cycles=N");
    repeat (2) tick;
    resetn = 1;
    repeat (cycles) tick;
    #1 $display("%h", checksum);
  end
endmodule
