module alu
  import alu_pkg::*;
(
    input  logic      clk_i,
    input  logic      rst_ni,
    input  logic      flush_i,
    input  request_t  req_i,
    input  logic      req_valid_i,
    output logic      req_ready_o,
    output response_t rsp_o,
    output logic      rsp_valid_o,
    input  logic      rsp_ready_i
);
  operand_t a, b;
  assign {b, a} = req_i.operands;
  assign req_ready_o = !rsp_valid_o || rsp_ready_i;

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) begin
      rsp_valid_o <= 1'b0;
      rsp_o <= '0;
    end else if (flush_i) begin
      rsp_valid_o <= 1'b0;
    end else if (req_ready_o) begin
      rsp_valid_o <= req_valid_i;
      if (req_valid_i) begin
        rsp_o.tag <= req_i.tag;
        case (req_i.op)
          ADD: rsp_o.value <= 9'(a) + 9'(b);
          SUBTRACT: rsp_o.value <= 9'(a) - 9'(b);
          default: rsp_o.value <= 9'(b);
        endcase
      end
    end
  end
endmodule
