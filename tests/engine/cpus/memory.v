// The RAM and program that every CPU's bench shares, and a checksum of all the traffic on its ports.
// Each port answers a cycle after `valid`, which must stay high until then.

module memory (
  input  wire        clock,
  input  wire        resetn,

  input  wire        fetch_valid,
  input  wire [31:0] fetch_address,
  output reg         fetch_ready,
  output reg  [31:0] instruction,

  input  wire        data_valid,
  input  wire [31:0] data_address,
  // All low for a load.
  input  wire [3:0]  strobes,
  input  wire [31:0] stored,
  output reg         data_ready,
  output reg  [31:0] loaded,

  output reg  [31:0] checksum,
  // How many rounds the program has finished, and its CRC after the last.
  output reg  [31:0] rounds,
  output reg  [31:0] result
);
  `include "rv32i.vh"

  localparam RESULT_ADDRESS = 12'h7fc;

  // Registers.
  localparam ZERO = 0, LINK = 1, A = 5, B = 6, C = 7, D = 8, P = 10, Q = 11;
  localparam FIRST = 16, LAST = 17, SEED = 20, POLY = 24, CRC = 31;

  // Labels.
  localparam ROUND = 7, FILL = 8, PICK = 18, MOVE = 20, PLACE = 25;
  localparam MIX = 29, REPORT = 51, NIBBLE = 53, STEP = 54;

  reg [31:0] words [0:511];
  integer i;

  initial begin
    for (i = 0; i < 512; i = i + 1) words[i] = 0;

    words[0]  = lui(SEED, 20'h2545f);
    words[1]  = addi(SEED, SEED, 12'h491);
    words[2]  = addi(CRC, ZERO, -1);
    words[3]  = lui(POLY, 20'hedb88);
    words[4]  = addi(POLY, POLY, 12'h320);
    words[5]  = addi(FIRST, ZERO, 12'h400);
    words[6]  = addi(LAST, FIRST, 16);

    // Fill eight halfwords from a xorshift generator.
    words[7]  = addi(P, FIRST, 0);                  // ROUND
    words[8]  = slli(A, SEED, 13);                  // FILL
    words[9]  = xor_(SEED, SEED, A);
    words[10] = srli(A, SEED, 17);
    words[11] = xor_(SEED, SEED, A);
    words[12] = slli(A, SEED, 5);
    words[13] = xor_(SEED, SEED, A);
    words[14] = sh(SEED, 0, P);
    words[15] = addi(P, P, 2);
    words[16] = bne(P, LAST, FILL - 16);

    // Sort them as signed numbers, by insertion.
    words[17] = addi(P, FIRST, 2);
    words[18] = lh(A, 0, P);                        // PICK
    words[19] = addi(Q, P, 0);
    words[20] = lh(B, -2, Q);                       // MOVE
    words[21] = bge(A, B, PLACE - 21);
    words[22] = sh(B, 0, Q);
    words[23] = addi(Q, Q, -2);
    words[24] = bltu(FIRST, Q, MOVE - 24);
    words[25] = sh(A, 0, Q);                        // PLACE
    words[26] = addi(P, P, 2);
    words[27] = blt(P, LAST, PICK - 27);

    // Scramble the low byte of each, and add the word around it to the CRC.
    words[28] = addi(P, FIRST, 0);
    words[29] = lb(A, 1, P);                        // MIX
    words[30] = lbu(B, 0, P);
    words[31] = lhu(C, 0, P);
    words[32] = sra(D, CRC, B);
    words[33] = sll(C, C, A);
    words[34] = sub(D, D, C);
    words[35] = srl(C, CRC, A);
    words[36] = or_(C, C, B);
    words[37] = add(D, D, C);
    words[38] = slt(C, A, CRC);
    words[39] = add(D, D, C);
    words[40] = sltu(C, A, CRC);
    words[41] = sub(D, D, C);
    words[42] = sb(D, 0, P);
    words[43] = andi(Q, P, -4);
    words[44] = lw(A, 0, Q);
    words[45] = xor_(CRC, CRC, A);
    words[46] = xor_(CRC, CRC, D);
    words[47] = jal(LINK, NIBBLE - 47);
    words[48] = addi(P, P, 2);
    words[49] = bgeu(P, LAST, REPORT - 49);
    words[50] = beq(ZERO, ZERO, MIX - 50);
    words[51] = sw(CRC, RESULT_ADDRESS, ZERO);      // REPORT
    words[52] = jal(ZERO, ROUND - 52);

    // A subroutine: four steps of CRC-32.
    words[53] = addi(B, ZERO, 4);                   // NIBBLE
    words[54] = slli(A, CRC, 31);                   // STEP
    words[55] = srai(A, A, 31);
    words[56] = and_(A, A, POLY);
    words[57] = srli(CRC, CRC, 1);
    words[58] = xor_(CRC, CRC, A);
    words[59] = addi(B, B, -1);
    words[60] = bne(B, ZERO, STEP - 60);
    words[61] = jalr(ZERO, 0, LINK);
  end

  wire       fetching  = resetn && fetch_valid && !fetch_ready;
  wire       accessing = resetn && data_valid && !data_ready;
  wire [8:0] index     = data_address[10:2];

  always @(posedge clock) begin
    fetch_ready <= fetching;
    data_ready  <= accessing;
    if (fetching) instruction <= words[fetch_address[10:2]];
    if (accessing) begin
      loaded <= words[index];
      if (strobes[0]) words[index][7:0]   <= stored[7:0];
      if (strobes[1]) words[index][15:8]  <= stored[15:8];
      if (strobes[2]) words[index][23:16] <= stored[23:16];
      if (strobes[3]) words[index][31:24] <= stored[31:24];
    end
  end

  // A CPU may leave an idle port, or a lane that it does not write, unknown.
  wire [31:0] lanes    = {{8{strobes[3]}}, {8{strobes[2]}}, {8{strobes[1]}}, {8{strobes[0]}}};
  wire [31:0] fetched  = fetch_valid ? ~fetch_address : 32'd0;
  wire [31:0] accessed = data_valid ? (stored & lanes) + {strobes, data_address[27:0]} : 32'd0;

  always @(posedge clock) begin
    if (!resetn) begin
      checksum <= 1;
      rounds   <= 0;
      result   <= 0;
    end else begin
      checksum <= ({checksum[26:0], checksum[31:27]} ^ fetched) + accessed;
      if (accessing && data_address == RESULT_ADDRESS) begin
        rounds <= rounds + 1;
        result <= stored;
      end
    end
  end
endmodule
