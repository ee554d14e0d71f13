`default_nettype none

// CRC-32, half a byte a clock: a whole byte at once would take twice the logic.
module hilt_link_crc (
    input  wire        clk_i,
    // With step_i, starts afresh.
    input  wire        clear_i,
    input  wire        step_i,
    // With step_i, moves the register down unchanged, to read it out.
    input  wire        drain_i,
    input  wire [ 3:0] nibble_i,
    output wire [31:0] crc_o
);
  `include "hilt_link_protocol.vh"

  reg [31:0] crc_q, crc_d;
  integer i;

  always @* begin
    crc_d = {crc_q[31:4], drain_i ? 4'h0 : crc_q[3:0] ^ nibble_i};
    for (i = 0; i < 4; i = i + 1) crc_d = (crc_d >> 1) ^ (CRC_POLYNOMIAL & {32{crc_d[0]}});
  end

  always @(posedge clk_i) if (step_i) crc_q <= clear_i ? CRC_INITIAL : crc_d;

  assign crc_o = crc_q;
endmodule

`default_nettype wire
