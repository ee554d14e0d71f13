`default_nettype none

// A reliable byte stream in each direction, over a byte link that may lose or corrupt bytes. The host drives all
// recovery, so there are no timers here. Each of the four ports moves up to one byte in three clocks.
module hilt_link #(
    // Each direction buffers 2^BUFFER_LOG2 bytes: 9 to 12.
    parameter integer BUFFER_LOG2 = 10
) (
    input  wire       clk_i,
    // Synchronous, for at least four clocks.
    input  wire       rst_i,
    // The byte link. rx_ready_o is low only for the two clocks after a byte, so a UART need not watch it.
    input  wire [7:0] rx_data_i,
    input  wire       rx_valid_i,
    output wire       rx_ready_o,
    output wire [7:0] tx_data_o,
    output wire       tx_valid_o,
    input  wire       tx_ready_i,
    // High for one clock when the host opens a session. Neither stream moves from the end of the session before
    // until two clocks after this, and a byte on offer when a session ends is withdrawn.
    output wire       restart_o,
    output wire [7:0] in_data_o,
    output wire       in_valid_o,
    input  wire       in_ready_i,
    input  wire [7:0] out_data_i,
    input  wire       out_valid_i,
    output wire       out_ready_o,
    // A frame is being received or sent.
    output wire       busy_o
);
  wire [7:0] frame_data, received, expected, consumed, send_data;
  wire [12:0] offset;
  wire [3:0] damaged;
  wire [1:0] size;
  wire write, full, commit, ended, open, resend, rewind, gap, freed, next, seek, filled, receiving, sending;

  reg was_open_q, restart_q, clear_q;

  always @(posedge clk_i) begin
    was_open_q <= open;
    restart_q  <= open && !was_open_q;
    clear_q    <= rst_i || !was_open_q || restart_q;
  end

  hilt_link_receiver receiver (
      .clk_i     (clk_i),
      .rst_i     (rst_i),
      .rx_data_i (rx_data_i),
      .rx_valid_i(rx_valid_i),
      .rx_ready_o(rx_ready_o),
      .data_o    (frame_data),
      .write_o   (write),
      .full_i    (full),
      .commit_o  (commit),
      .ended_o   (ended),
      .open_o    (open),
      .resend_o  (resend),
      .rewind_o  (rewind),
      .size_o    (size),
      .received_o(received),
      .expected_o(expected),
      .gap_o     (gap),
      .damaged_o (damaged),
      .busy_o    (receiving)
  );

  hilt_link_inbox #(
      .BUFFER_LOG2(BUFFER_LOG2)
  ) inbox (
      .clk_i      (clk_i),
      .clear_i    (clear_q),
      .data_i     (frame_data),
      .write_i    (write),
      .full_o     (full),
      .commit_i   (commit),
      .roll_back_i(ended),
      .data_o     (in_data_o),
      .valid_o    (in_valid_o),
      .ready_i    (in_ready_i),
      .consumed_o (consumed),
      .freed_o    (freed)
  );

  hilt_link_outbox #(
      .BUFFER_LOG2(BUFFER_LOG2)
  ) outbox (
      .clk_i     (clk_i),
      .clear_i   (clear_q),
      .data_i    (out_data_i),
      .valid_i   (out_valid_i),
      .ready_o   (out_ready_o),
      .received_i(received),
      .next_i    (next),
      .seek_i    (seek),
      .offset_o  (offset),
      .data_o    (send_data),
      .filled_o  (filled)
  );

  hilt_link_sender #(
      .BUFFER_LOG2(BUFFER_LOG2)
  ) sender (
      .clk_i     (clk_i),
      .rst_i     (rst_i),
      .news_i    (ended || freed),
      .open_i    (open),
      .resend_i  (resend),
      .rewind_i  (rewind),
      .size_i    (size),
      .gap_i     (gap),
      .damaged_i (damaged),
      .expected_i(expected),
      .consumed_i(consumed),
      .offset_i  (offset),
      .data_i    (send_data),
      .filled_i  (filled),
      .next_o    (next),
      .seek_o    (seek),
      .tx_data_o (tx_data_o),
      .tx_valid_o(tx_valid_o),
      .tx_ready_i(tx_ready_i),
      .busy_o    (sending)
  );

  assign restart_o = restart_q;
  assign busy_o    = receiving || sending;
endmodule

`default_nettype wire
