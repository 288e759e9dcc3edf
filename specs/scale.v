// Takes a factor from a pipe, multiplies each word of a buffer by it, and sends back their sum.

`default_nettype none

module scale (
  input  wire        clock,
  input  wire        resetn,
  input  wire        start,
  output wire        done,
  input  wire [63:0] arg_buffer,
  input  wire [31:0] arg_words,

  input  wire [31:0] factor_data,
  input  wire        factor_valid,
  output wire        factor_ready,

  output wire [31:0] total_data,
  output wire        total_valid,
  input  wire        total_ready,

  output wire [31:0] mem_address,
  output wire        mem_read,
  input  wire [31:0] mem_readdata,
  input  wire        mem_readdatavalid,
  output wire        mem_write,
  output wire [31:0] mem_writedata,
  output wire [3:0]  mem_byteenable,
  input  wire        mem_waitrequest
);

  localparam [2:0] IDLE = 0, FACTOR = 1, NEXT = 2, READ = 3, MULTIPLY = 4, WRITE = 5, TOTAL = 6;

  reg [2:0]  state_q;
  reg [31:0] factor_q;
  reg [31:0] left_q;
  reg [31:0] total_data_q;
  reg [31:0] mem_address_q;
  reg [31:0] mem_writedata_q;

  assign factor_ready   = state_q == FACTOR;
  assign mem_address    = mem_address_q;
  assign mem_read       = state_q == READ;
  assign mem_write      = state_q == WRITE;
  assign mem_writedata  = mem_writedata_q;
  assign mem_byteenable = 4'hf;
  assign total_data     = total_data_q;
  assign total_valid    = state_q == TOTAL;
  assign done           = total_valid && total_ready;

  always @(posedge clock) begin
    if (!resetn) begin
      state_q <= IDLE;
    end else begin
      case (state_q)
        IDLE:     if (start) state_q <= FACTOR;
        FACTOR:   if (factor_valid) state_q <= NEXT;
        NEXT:     state_q <= left_q == 32'd0 ? TOTAL : READ;
        READ:     if (!mem_waitrequest) state_q <= MULTIPLY;
        MULTIPLY: if (mem_readdatavalid) state_q <= WRITE;
        WRITE:    if (!mem_waitrequest) state_q <= NEXT;
        default:  if (total_ready) state_q <= IDLE;
      endcase
    end
  end

  always @(posedge clock) begin
    if (start) begin
      mem_address_q <= arg_buffer[31:0];
      left_q        <= arg_words;
      total_data_q  <= 32'd0;
    end else if (mem_write && !mem_waitrequest) begin
      mem_address_q <= mem_address_q + 32'd4;
      left_q        <= left_q - 32'd1;
      total_data_q  <= total_data_q + mem_writedata_q;
    end
    if (factor_ready) factor_q <= factor_data;
    if (mem_readdatavalid) mem_writedata_q <= mem_readdata * factor_q;
  end

  // The board's memory is small enough for 32 bits of address.
  wire unused_inputs = &{1'b0, arg_buffer[63:32]};

endmodule

`default_nettype wire
