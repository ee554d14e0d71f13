// Stays active for a fixed number of clocks after a start: one for each word of a record.
`default_nettype none

module hilt_player_strobe #(
    parameter CLOCKS = 1
) (
    input  wire clk_i,
    input  wire clear_i,
    input  wire start_i,   // Only while it is not active.
    output reg  active_o,
    output wire last_o     // The last active clock.
);
  localparam SIGN = $clog2(CLOCKS);
  localparam [31:0] FIRST = CLOCKS - 2;

  // Counting down past zero makes the end one bit, not a comparison.
  reg  [SIGN:0] left_q;
  wire          ending = CLOCKS == 1 || left_q[SIGN];
  assign last_o = active_o && ending;

  always @(posedge clk_i) begin
    left_q   <= active_o ? left_q - 1'b1 : FIRST[SIGN:0];
    active_o <= !clear_i && (start_i || (active_o && !ending));
  end
endmodule

`default_nettype wire
