// All that stands between a byte link and a design: the link's framing, and the player. A top level adds the clocks,
// their buffers, and a UART or whatever else carries the bytes.
`default_nettype none

module hilt_harness #(
    parameter                  BUFFER_LOG2         = 10,  // As in hilt_link. The rest are as in hilt_player.
    parameter                  INPUT_BITS          = 16,
    parameter                  OUTPUT_BITS         = 16,
    parameter [INPUT_BITS-1:0] IDLE_INPUTS         = 0,
    parameter                  MARK_BITS           = 0,
    parameter                  CLOCKS              = 1,
    parameter [          63:0] IMAGE_ID            = 0,
    parameter                  DIVIDER             = 4,
    parameter                  VECTOR_WORD_BYTES   = (INPUT_BITS - MARK_BITS + 7) / 8,
    parameter                  VECTOR_DEPTH        = 256,
    parameter                  RESPONSE_WORD_BYTES = (OUTPUT_BITS + 7) / 8,
    parameter                  RESPONSE_DEPTH      = 256
) (
    input wire clk_i,
    input wire rst_i,  // Synchronous, for at least four clocks.

    input  wire [7:0] rx_data_i,
    input  wire       rx_valid_i,
    output wire       rx_ready_o,
    output wire [7:0] tx_data_o,
    output wire       tx_valid_o,
    input  wire       tx_ready_i,

    output wire                   launch_clk_o,
    input  wire                   launch_clk_i,  // launch_clk_o, after a global buffer.
    input  wire [     CLOCKS-1:0] ticks_i,
    output wire [     CLOCKS-1:0] design_clk_o,  // Each needs a global buffer too.
    output wire                   edge_o,
    output wire [ INPUT_BITS-1:0] inputs_o,
    input  wire [OUTPUT_BITS-1:0] outputs_i,

    output wire busy_o  // While this is low, nothing happens until a byte arrives.
);
  wire [7:0] in_data, out_data;
  wire in_valid, in_ready, out_valid, out_ready;
  wire restart, link_busy, player_busy;

  hilt_link #(
      .BUFFER_LOG2(BUFFER_LOG2)
  ) link_u (
      .clk_i      (clk_i),
      .rst_i      (rst_i),
      .rx_data_i  (rx_data_i),
      .rx_valid_i (rx_valid_i),
      .rx_ready_o (rx_ready_o),
      .tx_data_o  (tx_data_o),
      .tx_valid_o (tx_valid_o),
      .tx_ready_i (tx_ready_i),
      .restart_o  (restart),
      .in_data_o  (in_data),
      .in_valid_o (in_valid),
      .in_ready_i (in_ready),
      .out_data_i (out_data),
      .out_valid_i(out_valid),
      .out_ready_o(out_ready),
      .busy_o     (link_busy)
  );

  hilt_player #(
      .INPUT_BITS         (INPUT_BITS),
      .OUTPUT_BITS        (OUTPUT_BITS),
      .IDLE_INPUTS        (IDLE_INPUTS),
      .MARK_BITS          (MARK_BITS),
      .CLOCKS             (CLOCKS),
      .IMAGE_ID           (IMAGE_ID),
      .DIVIDER            (DIVIDER),
      .VECTOR_WORD_BYTES  (VECTOR_WORD_BYTES),
      .VECTOR_DEPTH       (VECTOR_DEPTH),
      .RESPONSE_WORD_BYTES(RESPONSE_WORD_BYTES),
      .RESPONSE_DEPTH     (RESPONSE_DEPTH)
  ) player_u (
      .clk_i       (clk_i),
      .rst_i       (rst_i),
      .restart_i   (restart),
      .in_data_i   (in_data),
      .in_valid_i  (in_valid),
      .in_ready_o  (in_ready),
      .out_data_o  (out_data),
      .out_valid_o (out_valid),
      .out_ready_i (out_ready),
      .launch_clk_o(launch_clk_o),
      .launch_clk_i(launch_clk_i),
      .ticks_i     (ticks_i),
      .design_clk_o(design_clk_o),
      .edge_o      (edge_o),
      .inputs_o    (inputs_o),
      .outputs_i   (outputs_i),
      .busy_o      (player_busy)
  );

  assign busy_o = link_busy || player_busy;
endmodule

`default_nettype wire
