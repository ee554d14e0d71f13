`default_nettype none

// Takes the host's frames apart, at three clocks a byte, and keeps what the last intact one asked for.
module hilt_link_receiver (
    input  wire       clk_i,
    input  wire       rst_i,
    input  wire [7:0] rx_data_i,
    input  wire       rx_valid_i,
    output wire       rx_ready_o,
    // All that follows the header, check bytes included: only the flag tells which those were.
    output wire [7:0] data_o,
    output wire       write_o,
    input  wire       full_i,
    // commit_o keeps a frame's payload. ended_o comes after every frame, one clock later than that.
    output wire       commit_o,
    output wire       ended_o,
    output wire       open_o,
    output wire       resend_o,
    output wire       rewind_o,
    output wire [1:0] size_o,
    output wire [7:0] received_o,
    output wire [7:0] expected_o,
    output wire       gap_o,
    output wire [3:0] damaged_o,
    output wire       busy_o
);
  `include "hilt_link_protocol.vh"

  localparam integer EMPTY_FRAME_BYTES = HOST_HEADER_BYTES + CRC_BYTES;

  // A byte is taken in one clock. Its low and its high half go through the CRC in the next two.
  reg [7:0] data_q;
  reg ready_q, taken_q, escaped_q, flag_q, low_q, high_q;
  wire [31:0] crc;

  wire take = rx_valid_i && ready_q;

  always @(posedge clk_i) begin
    if (ready_q) data_q <= escaped_q ? rx_data_i ^ ESCAPE_MASK : rx_data_i;
    if (take) escaped_q <= rx_data_i == ESCAPE;
    ready_q <= !take && !taken_q;
    taken_q <= take;
    flag_q  <= take && rx_data_i == FLAG || rst_i;
    low_q   <= take && rx_data_i != FLAG && rx_data_i != ESCAPE;
    high_q  <= low_q;
    if (rst_i) begin
      ready_q   <= 1'b0;
      escaped_q <= 1'b0;
    end
  end

  hilt_link_crc check (
      .clk_i   (clk_i),
      .clear_i (flag_q),
      .step_i  (flag_q || low_q || high_q),
      .drain_i (1'b0),
      .nibble_i(high_q ? data_q[7:4] : data_q[3:0]),
      .crc_o   (crc)
  );

  // Bit n is set once byte n of the frame has passed.
  reg [EMPTY_FRAME_BYTES:0] seen_q;
  // The header, which counts for nothing until the CRC has vouched for it.
  reg [CONTROL_SIZE+SIZE_BITS-1:0] control_q;
  reg [7:0] blocks_q;
  reg in_order_q;
  reg [7:0] expected_q;
  reg write_q, overflow_q, residue_q, closing_q, intact_q, commit_q, ended_q;

  always @(posedge clk_i) begin
    if (!seen_q[HOST_CONTROL] && low_q) control_q <= data_q[CONTROL_SIZE+SIZE_BITS-1:0];
    if (!seen_q[HOST_SEQUENCE]) in_order_q <= data_q == expected_q;
    if (!seen_q[HOST_RECEIVED]) blocks_q <= data_q;
    if (high_q) seen_q <= {seen_q[EMPTY_FRAME_BYTES-1:0], 1'b1};

    // The host keeps within its credit, but a lost flag joins two frames into one that may not fit.
    write_q <= low_q && seen_q[HOST_HEADER_BYTES-1] && !full_i;
    if (low_q && seen_q[HOST_HEADER_BYTES-1] && full_i) overflow_q <= 1'b1;

    residue_q <= crc == CRC_RESIDUE;
    closing_q <= flag_q && seen_q[0];
    intact_q  <= flag_q && residue_q && !overflow_q && seen_q[EMPTY_FRAME_BYTES-1];
    commit_q  <= flag_q && residue_q && !overflow_q && seen_q[EMPTY_FRAME_BYTES] && in_order_q;
    ended_q   <= closing_q;
    if (flag_q) begin
      seen_q     <= 0;
      overflow_q <= 1'b0;
    end
  end

  reg open_q, resend_q, rewind_q, gap_q, adopt_q;
  reg [SIZE_BITS-1:0] size_q;
  reg [7:0] received_q;
  reg [DAMAGED_BITS-1:0] damaged_q;

  always @(posedge clk_i) begin
    // A closed link has nothing to lose, so it echoes any sequence number without waiting for the CRC.
    adopt_q <= !open_q && seen_q[HOST_SEQUENCE-1] && !seen_q[HOST_SEQUENCE] && low_q;
    if (adopt_q || commit_q) expected_q <= open_q ? expected_q + 1'b1 : data_q;
    if (closing_q && !intact_q) damaged_q <= damaged_q + 1'b1;
    if (intact_q) begin
      open_q     <= !control_q[CONTROL_CLOSE] && (open_q || control_q[CONTROL_OPEN]);
      resend_q   <= control_q[CONTROL_RESEND];
      rewind_q   <= control_q[CONTROL_REWIND];
      size_q     <= control_q[CONTROL_SIZE+:SIZE_BITS];
      received_q <= blocks_q;
      gap_q      <= open_q && !in_order_q;
    end
    if (rst_i) begin
      open_q    <= 1'b0;
      damaged_q <= 0;
    end
  end

  assign rx_ready_o = ready_q;
  assign data_o     = data_q;
  assign write_o    = write_q;
  assign commit_o   = commit_q;
  assign ended_o    = ended_q;
  assign open_o     = open_q;
  assign resend_o   = resend_q;
  assign rewind_o   = rewind_q;
  assign size_o     = size_q;
  assign received_o = received_q;
  assign expected_o = expected_q;
  assign gap_o      = gap_q;
  assign damaged_o  = damaged_q;
  assign busy_o     = seen_q[0];
endmodule

`default_nettype wire
