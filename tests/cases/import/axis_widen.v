// Packs bytes into words, with the ports of an AXI4-Stream library.
module axis_widen #(
    parameter M_DATA_WIDTH = 16,
    parameter M_KEEP_WIDTH = M_DATA_WIDTH / 8
) (
    input  wire                    clk,
    input  wire                    rst,
    input  wire [7:0]              s_axis_tdata,
    input  wire [0:0]              s_axis_tkeep,
    input  wire                    s_axis_tvalid,
    output wire                    s_axis_tready,
    input  wire                    s_axis_tlast,
    input  wire                    s_axis_tuser,
    output reg  [M_DATA_WIDTH-1:0] m_axis_tdata,
    output reg  [M_KEEP_WIDTH-1:0] m_axis_tkeep,
    output reg                     m_axis_tvalid,
    input  wire                    m_axis_tready,
    output reg                     m_axis_tlast,
    output reg                     m_axis_tuser,
    output wire [7:0]              status_depth
);
  reg [7:0] count;
  assign s_axis_tready = !m_axis_tvalid;
  assign status_depth  = count;

  always @(posedge clk) begin
    if (s_axis_tvalid && s_axis_tready && s_axis_tkeep) begin
      m_axis_tdata[8*count+:8] <= s_axis_tdata;
      m_axis_tkeep[count] <= 1'b1;
      m_axis_tlast <= s_axis_tlast;
      m_axis_tuser <= s_axis_tuser;
      m_axis_tvalid <= s_axis_tlast || count == M_KEEP_WIDTH - 1;
      count <= count + 8'd1;
    end
    if (rst || m_axis_tvalid && m_axis_tready) begin
      m_axis_tdata <= 0;
      m_axis_tkeep <= 0;
      m_axis_tvalid <= 1'b0;
      count <= 8'd0;
    end
  end
endmodule
