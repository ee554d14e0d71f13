// Walks through the bytes of a record, lane by lane and word by word. The last word may be partly used.
`default_nettype none

module hilt_player_cursor #(
    parameter BYTES      = 2,
    parameter WORD_BYTES = 2
) (
    input  wire                  clk_i,
    input  wire                  clear_i,
    input  wire                  advance_i,    // Never in two clocks running: the flags below take one to follow.
    output reg  [WORD_BYTES-1:0] lane_o,       // One-hot.
    output reg                   word_end_o,   // This byte is the last of its word,
    output reg                   record_end_o  // and of the record.
);
  localparam [31:0] LAST_WORD = (BYTES - 1) / WORD_BYTES;
  localparam WORD_BITS = LAST_WORD == 0 ? 1 : $clog2(LAST_WORD + 1);

  reg  [WORD_BITS-1:0] word_q;
  wire                 record_end_d = (LAST_WORD == 0 || word_q == LAST_WORD[WORD_BITS-1:0]) &&
                                      lane_o[(BYTES-1)%WORD_BYTES];

  always @(posedge clk_i) begin
    record_end_o <= record_end_d;
    word_end_o   <= record_end_d || lane_o[WORD_BYTES-1];
    if (advance_i) lane_o <= word_end_o ? 1 : lane_o << 1;
    if (advance_i && word_end_o) word_q <= record_end_o ? 0 : word_q + 1'b1;
    if (clear_i) begin
      lane_o <= 1;
      word_q <= 0;
    end
  end
endmodule

`default_nettype wire
