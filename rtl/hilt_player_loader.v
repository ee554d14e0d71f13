// Takes the host's commands apart and writes one record to the vector buffer for each step or hold. A hold's count
// and a record's flags go beside its last word. It takes a byte every three clocks.
`default_nettype none

module hilt_player_loader #(
    parameter BYTES      = 2,
    parameter WORD_BYTES = 2
) (
    input wire clk_i,
    input wire restart_i,  // One clock ahead of clear_i.
    input wire clear_i,

    input  wire [7:0] data_i,
    input  wire       valid_i,
    output reg        ready_o,

    input  wire                  full_i,
    output reg  [           7:0] byte_o,
    output wire [WORD_BYTES+1:0] write_lanes_o,  // The count's two lanes are on top.
    output reg                   next_o,
    output reg                   commit_o,
    output reg                   hold_o,
    output wire                  last_o,
    output reg                   mark_o,

    input  wire reported_i,  // A test's last response has left.
    output wire complete_o,  // The oldest test that is not yet reported has arrived in full.
    output wire busy_o
);
  `include "hilt_player_protocol.vh"

  reg at_command_q, at_length_q, at_vector_q, at_low_q, at_high_q;  // One-hot: what the next byte is.
  reg       taken_q;  // byte_o is new.
  reg       ends_test_q;
  reg [7:0] left_q;  // The command's vectors after this one.
  reg       none_left_q;
  reg [1:0] complete_q;  // Complete tests, in unary: the next test loads while one plays.

  wire [WORD_BYTES-1:0] lane;
  wire word_end, record_end;
  hilt_player_cursor #(
      .BYTES(BYTES),
      .WORD_BYTES(WORD_BYTES)
  ) cursor (
      .clk_i(clk_i),
      .clear_i(clear_i),
      .advance_i(taken_q && at_vector_q),
      .lane_o(lane),
      .word_end_o(word_end),
      .record_end_o(record_end)
  );

  wire take = valid_i && ready_o;
  wire is_hold = (byte_o & COMMAND_HOLD) != 0;
  wire vector_end = at_vector_q && record_end;
  wire step_end = vector_end && !hold_o;
  wire completed = commit_o && last_o;

  assign write_lanes_o = {WORD_BYTES + 2{taken_q}} & {at_high_q, at_low_q, {WORD_BYTES{at_vector_q}} & lane};
  assign last_o = ends_test_q && none_left_q;
  assign complete_o = complete_q[0];
  assign busy_o = taken_q || commit_o;

  always @(posedge clk_i) begin
    if (ready_o) byte_o <= data_i;
    taken_q <= take;
    ready_o <= !take && !taken_q && !completed && !full_i && !complete_q[1] && !restart_i;

    // The buffer moves on one clock after the write, which keeps this logic off its counters.
    next_o <= taken_q && (at_high_q || step_end || (at_vector_q && word_end && !record_end));
    commit_o <= taken_q && (at_high_q || step_end);
    none_left_q <= hold_o || left_q == 0;

    if (taken_q) begin
      at_command_q <= at_high_q || (step_end && none_left_q);
      at_length_q <= at_command_q && !is_hold;
      at_vector_q <= (at_command_q && is_hold) || at_length_q || (at_vector_q && !record_end) ||
                     (step_end && !none_left_q);
      at_low_q <= vector_end && hold_o;
      at_high_q <= at_low_q;
    end
    if (taken_q && at_command_q) begin
      hold_o <= is_hold;
      mark_o <= (byte_o & COMMAND_MARK) != 0;
      ends_test_q <= (byte_o & COMMAND_LAST) != 0;
    end
    if (at_length_q) left_q <= byte_o;
    else if (commit_o) left_q <= left_q - 1'b1;

    if (completed != reported_i) complete_q <= completed ? {complete_q[0], 1'b1} : {1'b0, complete_q[1]};

    if (clear_i) begin
      {at_command_q, at_length_q, at_vector_q, at_low_q, at_high_q} <= 5'b10000;
      {taken_q, ready_o, next_o, commit_o} <= 4'b0;
      complete_q <= 2'b0;
    end
  end
endmodule

`default_nettype wire
