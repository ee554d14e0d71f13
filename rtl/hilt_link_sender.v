`default_nettype none

// Makes the board's frames, at three clocks a byte: one whenever there is payload, or news for the host.
module hilt_link_sender #(
    parameter integer BUFFER_LOG2 = 10
) (
    input  wire        clk_i,
    input  wire        rst_i,
    // Asks for a frame that starts after this clock.
    input  wire        news_i,
    input  wire        open_i,
    input  wire        resend_i,
    input  wire        rewind_i,
    input  wire [ 1:0] size_i,
    input  wire        gap_i,
    input  wire [ 3:0] damaged_i,
    input  wire [ 7:0] expected_i,
    input  wire [ 7:0] consumed_i,
    // The outbox.
    input  wire [12:0] offset_i,
    input  wire [ 7:0] data_i,
    input  wire        filled_i,
    output wire        next_o,
    output wire        seek_o,
    output wire [ 7:0] tx_data_o,
    output wire        tx_valid_o,
    input  wire        tx_ready_i,
    output wire        busy_o
);
  `include "hilt_link_protocol.vh"

  // The fields of a frame that follow its header.
  localparam integer PAYLOAD = BOARD_HEADER_BYTES;
  localparam integer CHECK = PAYLOAD + 1;
  localparam integer CLOSING_FLAG = CHECK + CRC_BYTES;
  localparam integer BUFFER_CODE = BUFFER_LOG2 - MIN_BUFFER_LOG2;

  // One bit for the field that is being sent.
  reg [CLOSING_FLAG:0] field_q;
  reg idle_q, start_q, news_q, rewind_q, seek_q, next_q, cut_q, checking_q;
  // A byte is loaded in one clock. Its halves go through the CRC in the next two, and it is held until it can leave.
  reg load_q, low_q, high_q, held_q, special_q, escaped_q, tx_valid_q;
  reg [7:0] byte_q, byte_d, tx_data_q, status;
  // Only the byte that leaves next is read.
  // verilator lint_off UNUSEDSIGNAL
  wire [31:0] crc;
  // verilator lint_on UNUSEDSIGNAL

  wire emit = held_q && !tx_valid_q;
  wire done = emit && !special_q;
  wire more = filled_i && !cut_q;
  wire before_payload = field_q[PAYLOAD-1] || field_q[PAYLOAD];
  wire start = idle_q && (news_q || filled_i);
  // Frames end at multiples of the size that the host chose, which saves counting their bytes.
  wire [2:0] size_mask = ~(3'b111 << size_i);
  wire at_boundary = (offset_i[MIN_PAYLOAD_LOG2+2:0] & {size_mask, {MIN_PAYLOAD_LOG2{1'b1}}}) == 0;

  always @(posedge clk_i) begin
    idle_q  <= idle_q ? !start : done && field_q[CLOSING_FLAG];
    start_q <= start;
    news_q  <= news_i || news_q && !start_q;
    seek_q  <= start_q && rewind_q != rewind_i;
    if (start_q) rewind_q <= rewind_i;
    // The host would throw away whatever more was sent before a rewind.
    cut_q  <= field_q[PAYLOAD] && at_boundary || rewind_q != rewind_i;
    next_q <= done && before_payload && more;
    if (done) begin
      field_q          <= field_q << 1;
      field_q[0]       <= field_q[CLOSING_FLAG];
      field_q[PAYLOAD] <= before_payload && more;
      field_q[CHECK]   <= before_payload && !more;
      checking_q       <= before_payload ? !more : checking_q && !field_q[CLOSING_FLAG-1];
    end
    if (rst_i) begin
      field_q    <= 1;
      checking_q <= 1'b0;
      idle_q     <= 1'b1;
      start_q    <= 1'b0;
      news_q     <= 1'b0;
    end
  end

  always @* begin
    status = 0;
    status[STATUS_GAP] = gap_i;
    status[STATUS_OPEN] = open_i;
    status[STATUS_RESEND] = resend_i;
    status[STATUS_REWIND] = rewind_q;
    status[STATUS_DAMAGED+:DAMAGED_BITS] = damaged_i;
    byte_d = {8{field_q[BOARD_STATUS]}} & status
        | {8{field_q[BOARD_EXPECTED]}} & expected_i
        | {8{field_q[BOARD_CONSUMED]}} & consumed_i
        | {8{field_q[BOARD_OFFSET_LOW]}} & offset_i[7:0]
        | {8{field_q[BOARD_OFFSET_HIGH]}} & {BUFFER_CODE[15-OFFSET_BITS:0], offset_i[OFFSET_BITS-1:8]}
        | {8{field_q[PAYLOAD]}} & data_i
        | {8{checking_q}} & ~crc[7:0]
        | {8{field_q[CLOSING_FLAG]}} & FLAG;
  end

  always @(posedge clk_i) begin
    load_q <= start_q || done && !field_q[CLOSING_FLAG];
    low_q  <= load_q;
    high_q <= low_q;
    held_q <= low_q || held_q && !done;
    if (load_q) byte_q <= byte_d;
    special_q  <= low_q ? (byte_q == FLAG || byte_q == ESCAPE) && !field_q[CLOSING_FLAG] : special_q && tx_valid_q;
    escaped_q  <= !low_q && (escaped_q || special_q);
    tx_valid_q <= emit || tx_valid_q && !tx_ready_i;
    if (!tx_valid_q) tx_data_q <= special_q ? ESCAPE : escaped_q ? byte_q ^ ESCAPE_MASK : byte_q;
    if (rst_i) begin
      held_q     <= 1'b0;
      tx_valid_q <= 1'b0;
    end
  end

  hilt_link_crc check (
      .clk_i   (clk_i),
      .clear_i (start_q),
      .step_i  (start_q || low_q || high_q),
      .drain_i (checking_q),
      .nibble_i(high_q ? byte_q[7:4] : byte_q[3:0]),
      .crc_o   (crc)
  );

  assign next_o     = next_q;
  assign seek_o     = seek_q;
  assign tx_data_o  = tx_data_q;
  assign tx_valid_o = tx_valid_q;
  assign busy_o     = !idle_q || tx_valid_q;
endmodule

`default_nettype wire
