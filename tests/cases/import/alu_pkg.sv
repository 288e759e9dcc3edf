package alu_pkg;
  typedef enum logic [1:0] {ADD, SUBTRACT, PICK = 3} op_e;

  typedef struct packed {
    logic       urgent;
    logic [2:0] id;
  } tag_t;

  typedef logic signed [7:0] operand_t;

  typedef struct packed {
    op_e            op;
    operand_t [1:0] operands;
    tag_t           tag;
  } request_t;

  typedef struct packed {
    tag_t              tag;
    logic signed [8:0] value;
  } response_t;
endpackage
