// Sends the identity after a restart, and then the records of the response buffer as bytes, one every four clocks.
`default_nettype none

module hilt_player_sender #(
    parameter        BYTES      = 2,
    parameter        WORD_BYTES = 2,
    parameter [63:0] IMAGE_ID   = 0
) (
    input wire clk_i,
    input wire restart_i,  // One clock ahead of clear_i.
    input wire clear_i,
    input wire fresh_i,

    input  wire                    empty_i,
    output reg                     read_o,
    output reg                     release_o,
    input  wire [8*WORD_BYTES-1:0] word_i,
    // These four stand beside a record's first word.
    input  wire [            15:0] index_i,
    input  wire                    hold_i,
    input  wire                    last_i,
    input  wire                    broken_i,

    output reg  [7:0] data_o,
    output reg        valid_o,
    input  wire       ready_i,
    output reg        reported_o,  // A test's last byte has left.
    output wire       busy_o
);
  `include "hilt_player_protocol.vh"

  localparam GROUPS = (WORD_BYTES + 7) / 8;
  localparam [31:0] LAST_IDENTITY_BYTE = IDENTITY_BYTES - 1;

  reg at_identity_q, at_low_q, at_high_q, at_outputs_q, at_end_q;  // What the byte is; none between records.
  reg idle_q, opening_q, opened_q;  // On the way to a record's first word.
  reg pick_q, merge_q, sent_q;  // A byte's stages, around valid_o.
  reg [1:0] closing_q;
  reg restarted_q;
  reg last_q, broken_q;
  reg [3:0] identity_index_q;
  reg identity_ends_q;

  wire [WORD_BYTES-1:0] lane;
  wire word_end, record_end;
  hilt_player_cursor #(
      .BYTES(BYTES),
      .WORD_BYTES(WORD_BYTES)
  ) cursor (
      .clk_i(clk_i),
      .clear_i(clear_i),
      .advance_i(sent_q && at_outputs_q),
      .lane_o(lane),
      .word_end_o(word_end),
      .record_end_o(record_end)
  );

  // The byte is chosen in two stages, eight lanes to a group, so that a wide word does not slow the link clock.
  wire [127:0] identity = {48'd0, IMAGE_ID, 7'd0, fresh_i, VERSION};
  reg [8*GROUPS-1:0] picked_d, picked_q;
  reg [7:0] identity_q, index_q, outputs;
  integer i;
  always @* begin
    picked_d = 0;
    for (i = 0; i < WORD_BYTES; i = i + 1)
      picked_d[8*(i/8)+:8] = picked_d[8*(i/8)+:8] | ({8{lane[i]}} & word_i[8*i+:8]);
    outputs = 0;
    for (i = 0; i < GROUPS; i = i + 1) outputs = outputs | picked_q[8*i+:8];
  end

  always @(posedge clk_i) begin
    picked_q <= at_outputs_q ? picked_d : 0;
    identity_q <= at_identity_q ? identity[8*identity_index_q+:8] : 8'd0;
    index_q <= ({8{at_low_q}} & index_i[7:0]) | ({8{at_high_q}} & index_i[15:8]);
    data_o <= at_end_q ? (broken_q ? END_BROKEN : END_UNBROKEN) : outputs | identity_q | index_q;
  end

  wire open = idle_q && !empty_i;
  wire outputs_end = at_outputs_q && record_end;
  wire next_word = at_outputs_q && word_end && !record_end;
  wire finished = (at_identity_q && identity_ends_q) || (outputs_end && !last_q) || at_end_q;

  assign busy_o = !idle_q || !empty_i;

  always @(posedge clk_i) begin
    // Two clocks pass between a release and the next look at empty_i, which by then shows it.
    closing_q <= {closing_q[0], sent_q && finished};
    idle_q <= closing_q[1] || (idle_q && !open);
    opening_q <= open;
    opened_q <= opening_q;
    read_o <= open || (sent_q && next_word);
    release_o <= sent_q && outputs_end;
    reported_o <= sent_q && at_end_q;

    pick_q <= opened_q || (read_o && !opening_q) || (sent_q && !finished && !next_word);
    merge_q <= pick_q;
    valid_o <= !restart_i && (merge_q || (valid_o && !ready_i));
    sent_q <= valid_o && ready_i;

    if (opened_q) {last_q, broken_q} <= {last_i, broken_i};
    if (opened_q || sent_q) begin
      at_identity_q <= at_identity_q && !identity_ends_q;
      at_low_q <= opened_q && hold_i;
      at_high_q <= at_low_q;
      at_outputs_q <= (opened_q && !hold_i) || at_high_q || (at_outputs_q && !record_end);
      at_end_q <= outputs_end && last_q;
    end
    if (sent_q) identity_index_q <= identity_index_q + 1'b1;
    identity_ends_q <= identity_index_q == LAST_IDENTITY_BYTE[3:0];

    // A reset alone leaves the sender silent: nobody is listening until a session opens.
    restarted_q <= restart_i;
    if (clear_i) begin
      {at_identity_q, pick_q, idle_q} <= {restarted_q, restarted_q, !restarted_q};
      {at_low_q, at_high_q, at_outputs_q, at_end_q} <= 4'b0;
      {closing_q, opening_q, opened_q, read_o, release_o, reported_o} <= 7'b0;
      {merge_q, valid_o, sent_q} <= 3'b0;
      identity_index_q <= 4'd0;
    end
  end
endmodule

`default_nettype wire
