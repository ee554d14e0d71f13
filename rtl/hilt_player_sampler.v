// Samples the design's outputs and writes them to the response buffer, unless they repeat within a hold.
// Counted in link edges from the sample:
//
//   0         each byte is compared with the sample before, so no path on the link clock crosses a wide comparator
//   1         the differences are gathered; the step's index and flags go beside the record's first word
//   2         the record is kept or not
//   3 and on  it is written, a word a clock
`default_nettype none

module hilt_player_sampler #(
    parameter OUTPUT_BITS = 16,
    parameter WORD_BYTES  = 2,
    parameter WORDS       = 1
) (
    input wire clk_i,
    input wire clear_i,

    input wire [OUTPUT_BITS-1:0] outputs_i,
    input wire                   due_i,     // One clock ahead of sample_i.
    input wire                   sample_i,
    input wire                   keep_i,

    output reg                     write_head_o,
    output wire                    write_word_o,
    output wire [8*WORD_BYTES-1:0] word_o,
    output wire                    commit_o,
    output wire                    busy_o
);
  localparam WORD_BITS = 8 * WORD_BYTES;
  localparam BITS = WORDS * WORD_BITS;
  localparam BYTES = (OUTPUT_BITS + 7) / 8;
  localparam GROUPS = (BYTES + 15) / 16;

  reg [BITS-1:0] padded, sample_q;
  reg [BYTES-1:0] byte_differs_q;
  reg [16*GROUPS-1:0] byte_differs;
  reg [GROUPS-1:0] group_differs_q;
  reg decide_q;
  reg move_q;  // The enable of every bit of sample_q, so it has a flip-flop of its own.

  always @* begin
    padded = 0;
    padded[OUTPUT_BITS-1:0] = outputs_i;
    byte_differs = 0;
    byte_differs[BYTES-1:0] = byte_differs_q;
  end

  wire start = decide_q && (keep_i || group_differs_q != 0);
  hilt_player_strobe #(
      .CLOCKS(WORDS)
  ) writer (
      .clk_i(clk_i),
      .clear_i(clear_i),
      .start_i(start),
      .active_o(write_word_o),
      .last_o(commit_o)
  );

  // Rotating costs no cell beyond each bit's own, and a full turn leaves the sample there for the next comparison.
  wire [BITS-1:0] rotated = (sample_q >> WORD_BITS) | (sample_q << (BITS - WORD_BITS));
  wire rotate_d = WORDS > 1 && (start || (write_word_o && !commit_o));

  assign word_o = sample_q[WORD_BITS-1:0];
  assign busy_o = write_head_o || decide_q || write_word_o;

  integer i;
  always @(posedge clk_i) begin
    move_q <= due_i || rotate_d;
    if (move_q) sample_q <= WORDS == 1 || sample_i ? padded : rotated;
    for (i = 0; i < BYTES; i = i + 1) byte_differs_q[i] <= padded[8*i+:8] != sample_q[8*i+:8];
    for (i = 0; i < GROUPS; i = i + 1) group_differs_q[i] <= byte_differs[16*i+:16] != 0;
    write_head_o <= sample_i && !clear_i;
    decide_q <= write_head_o && !clear_i;
  end
endmodule

`default_nettype wire
