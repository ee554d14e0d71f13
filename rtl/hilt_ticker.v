// Says which of the design's root clocks tick in the step that has been launched. Clocks with declared periods take
// their turns from a table, which moves on in each step where they do not rest. See docs/internals/protocol.md.
`default_nettype none

module hilt_ticker #(
    parameter                      CLOCKS  = 2,
    parameter                      ENTRIES = 2,
    parameter [CLOCKS*ENTRIES-1:0] TURNS   = 4'b0111  // Bit ENTRIES * c + e: whether clock c ticks in entry e.
) (
    input wire launch_clk_i,

    input wire              rewind_i,   // Nothing ticks, and the next step has the table's first entry.
    input wire              advance_i,  // This step uses up its entry.
    input wire [CLOCKS-1:0] rests_i,

    output wire [CLOCKS-1:0] ticks_o
);
  localparam PLACE_BITS = ENTRIES == 1 ? 1 : $clog2(ENTRIES);
  localparam [31:0] LAST = ENTRIES - 1;

  // On the launch clock, the table needs no global net of its own.
  reg [PLACE_BITS-1:0] place_q;
  initial place_q = 0;
  always @(posedge launch_clk_i) begin
    if (rewind_i) place_q <= 0;
    else if (advance_i) place_q <= place_q == LAST[PLACE_BITS-1:0] ? 0 : place_q + 1'b1;
  end

  genvar clock;
  generate
    for (clock = 0; clock < CLOCKS; clock = clock + 1) begin : g_clock
      wire [ENTRIES-1:0] turns = TURNS[ENTRIES*clock+:ENTRIES];
      assign ticks_o[clock] = !rewind_i && !rests_i[clock] && (&turns || turns[place_q]);
    end
  endgenerate
endmodule

`default_nettype wire
