// An assembler for the RV32I instructions that the program uses. Operands are in assembly's order,
// and a jump's distance is in instructions.

function [31:0] r_type(input [6:0] funct7, input [2:0] funct3, input [4:0] rd, rs1, rs2);
  r_type = {funct7, rs2, rs1, funct3, rd, 7'b0110011};
endfunction

function [31:0] i_type(input [6:0] opcode, input [2:0] funct3, input [4:0] rd, rs1, input [11:0] n);
  i_type = {n, rs1, funct3, rd, opcode};
endfunction

function [31:0] s_type(input [2:0] funct3, input [4:0] rs1, rs2, input [11:0] n);
  s_type = {n[11:5], rs2, rs1, funct3, n[4:0], 7'b0100011};
endfunction

function [31:0] b_type(input [2:0] funct3, input [4:0] rs1, rs2, input [10:0] n);
  b_type = {n[10], n[8:3], rs2, rs1, funct3, n[2:0], 1'b0, n[9], 7'b1100011};
endfunction

localparam [6:0] LOAD = 7'b0000011, OP_IMM = 7'b0010011, JALR = 7'b1100111;

function [31:0] add(input [4:0] rd, rs1, rs2);
  add = r_type(7'h00, 3'd0, rd, rs1, rs2);
endfunction

function [31:0] sub(input [4:0] rd, rs1, rs2);
  sub = r_type(7'h20, 3'd0, rd, rs1, rs2);
endfunction

function [31:0] sll(input [4:0] rd, rs1, rs2);
  sll = r_type(7'h00, 3'd1, rd, rs1, rs2);
endfunction

function [31:0] slt(input [4:0] rd, rs1, rs2);
  slt = r_type(7'h00, 3'd2, rd, rs1, rs2);
endfunction

function [31:0] sltu(input [4:0] rd, rs1, rs2);
  sltu = r_type(7'h00, 3'd3, rd, rs1, rs2);
endfunction

function [31:0] xor_(input [4:0] rd, rs1, rs2);
  xor_ = r_type(7'h00, 3'd4, rd, rs1, rs2);
endfunction

function [31:0] srl(input [4:0] rd, rs1, rs2);
  srl = r_type(7'h00, 3'd5, rd, rs1, rs2);
endfunction

function [31:0] sra(input [4:0] rd, rs1, rs2);
  sra = r_type(7'h20, 3'd5, rd, rs1, rs2);
endfunction

function [31:0] or_(input [4:0] rd, rs1, rs2);
  or_ = r_type(7'h00, 3'd6, rd, rs1, rs2);
endfunction

function [31:0] and_(input [4:0] rd, rs1, rs2);
  and_ = r_type(7'h00, 3'd7, rd, rs1, rs2);
endfunction

function [31:0] addi(input [4:0] rd, rs1, input [11:0] n);
  addi = i_type(OP_IMM, 3'd0, rd, rs1, n);
endfunction

function [31:0] andi(input [4:0] rd, rs1, input [11:0] n);
  andi = i_type(OP_IMM, 3'd7, rd, rs1, n);
endfunction

function [31:0] slli(input [4:0] rd, rs1, n);
  slli = i_type(OP_IMM, 3'd1, rd, rs1, {7'h00, n});
endfunction

function [31:0] srli(input [4:0] rd, rs1, n);
  srli = i_type(OP_IMM, 3'd5, rd, rs1, {7'h00, n});
endfunction

function [31:0] srai(input [4:0] rd, rs1, n);
  srai = i_type(OP_IMM, 3'd5, rd, rs1, {7'h20, n});
endfunction

function [31:0] lb(input [4:0] rd, input [11:0] n, input [4:0] rs1);
  lb = i_type(LOAD, 3'd0, rd, rs1, n);
endfunction

function [31:0] lh(input [4:0] rd, input [11:0] n, input [4:0] rs1);
  lh = i_type(LOAD, 3'd1, rd, rs1, n);
endfunction

function [31:0] lw(input [4:0] rd, input [11:0] n, input [4:0] rs1);
  lw = i_type(LOAD, 3'd2, rd, rs1, n);
endfunction

function [31:0] lbu(input [4:0] rd, input [11:0] n, input [4:0] rs1);
  lbu = i_type(LOAD, 3'd4, rd, rs1, n);
endfunction

function [31:0] lhu(input [4:0] rd, input [11:0] n, input [4:0] rs1);
  lhu = i_type(LOAD, 3'd5, rd, rs1, n);
endfunction

function [31:0] sb(input [4:0] rs2, input [11:0] n, input [4:0] rs1);
  sb = s_type(3'd0, rs1, rs2, n);
endfunction

function [31:0] sh(input [4:0] rs2, input [11:0] n, input [4:0] rs1);
  sh = s_type(3'd1, rs1, rs2, n);
endfunction

function [31:0] sw(input [4:0] rs2, input [11:0] n, input [4:0] rs1);
  sw = s_type(3'd2, rs1, rs2, n);
endfunction

function [31:0] beq(input [4:0] rs1, rs2, input [10:0] n);
  beq = b_type(3'd0, rs1, rs2, n);
endfunction

function [31:0] bne(input [4:0] rs1, rs2, input [10:0] n);
  bne = b_type(3'd1, rs1, rs2, n);
endfunction

function [31:0] blt(input [4:0] rs1, rs2, input [10:0] n);
  blt = b_type(3'd4, rs1, rs2, n);
endfunction

function [31:0] bge(input [4:0] rs1, rs2, input [10:0] n);
  bge = b_type(3'd5, rs1, rs2, n);
endfunction

function [31:0] bltu(input [4:0] rs1, rs2, input [10:0] n);
  bltu = b_type(3'd6, rs1, rs2, n);
endfunction

function [31:0] bgeu(input [4:0] rs1, rs2, input [10:0] n);
  bgeu = b_type(3'd7, rs1, rs2, n);
endfunction

function [31:0] lui(input [4:0] rd, input [19:0] n);
  lui = {n, rd, 7'b0110111};
endfunction

function [31:0] jal(input [4:0] rd, input [18:0] n);
  jal = {n[18], n[8:0], 1'b0, n[9], n[17:10], rd, 7'b1101111};
endfunction

function [31:0] jalr(input [4:0] rd, input [11:0] n, input [4:0] rs1);
  jalr = i_type(JALR, 3'd0, rd, rs1, n);
endfunction
