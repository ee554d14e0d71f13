// A queue of records in block RAM. A record is one or more words, and a word is written a byte lane at a time, so
// that no register has to assemble it. Words move with next_i and read_i; the fill level counts whole records.
`default_nettype none

module hilt_player_buffer #(
    parameter LANES   = 4,
    parameter FLAGS   = 2,
    parameter DEPTH   = 256,  // Words: a power of two.
    parameter FULL_AT = 255   // Records.
) (
    input wire clk_i,
    input wire clear_i,

    input wire [    LANES-1:0] write_lanes_i,
    input wire [8*LANES-1:0]   lanes_i,
    input wire                 write_flags_i,
    input wire [    FLAGS-1:0] flags_i,
    input wire                 next_i,    // After this clock's writes, go on to the next word.
    input wire                 commit_i,  // A record is complete.

    input  wire               read_i,     // Fetch the next word, which then stays on lanes_o and flags_o.
    input  wire               release_i,  // A record has been read.
    output wire [8*LANES-1:0] lanes_o,
    output wire [  FLAGS-1:0] flags_o,

    // Both follow the level one clock late.
    output reg empty_o,
    output reg full_o
);
  localparam ADDRESS_BITS = $clog2(DEPTH);
  localparam LEVEL_BITS = $clog2(FULL_AT + 3);
  localparam [31:0] LIMIT = FULL_AT;

  // Only committed words are read, so a word is never read while it is written.
  (* no_rw_check, ram_style = "block" *)
  reg [FLAGS+8*LANES-1:0] memory_q[0:DEPTH-1];
  reg [FLAGS+8*LANES-1:0] word_q;
  reg [ADDRESS_BITS-1:0] write_address_q, read_address_q;
  reg [LEVEL_BITS-1:0] level_q;

  genvar lane;
  generate
    for (lane = 0; lane < LANES; lane = lane + 1) begin : g_lane
      always @(posedge clk_i) if (write_lanes_i[lane]) memory_q[write_address_q][8*lane+:8] <= lanes_i[8*lane+:8];
    end
  endgenerate
  always @(posedge clk_i) if (write_flags_i) memory_q[write_address_q][8*LANES+:FLAGS] <= flags_i;
  always @(posedge clk_i) if (read_i) word_q <= memory_q[read_address_q];
  assign {flags_o, lanes_o} = word_q;

  // As gates, a comparison with a constant takes three cells; as `>=` it takes a carry chain.
  function at_limit(input [LEVEL_BITS-1:0] level);
    integer i;
    begin
      at_limit = 1'b1;
      for (i = 0; i < LEVEL_BITS; i = i + 1) at_limit = LIMIT[i] ? at_limit && level[i] : at_limit || level[i];
    end
  endfunction

  always @(posedge clk_i) begin
    if (next_i) write_address_q <= write_address_q + 1'b1;
    if (read_i) read_address_q <= read_address_q + 1'b1;
    if (commit_i != release_i) level_q <= level_q + {{(LEVEL_BITS - 1) {release_i}}, 1'b1};
    empty_o <= level_q == 0;
    full_o  <= at_limit(level_q);
    if (clear_i) begin
      write_address_q <= 0;
      read_address_q <= 0;
      level_q <= 0;
      empty_o <= 1'b1;
      full_o <= 1'b0;
    end
  end
endmodule

`default_nettype wire
