`default_nettype none

// The buffer to the host. A byte stays in it until the host has it, so that it can be sent again.
// Pointers have one bit more than addresses, which tells full from empty.
module hilt_link_outbox #(
    parameter integer BUFFER_LOG2 = 10
) (
    input  wire        clk_i,
    input  wire        clear_i,
    input  wire [ 7:0] data_i,
    input  wire        valid_i,
    output wire        ready_o,
    // The count of blocks that the host has. A small buffer needs only its low bits.
    // verilator lint_off UNUSEDSIGNAL
    input  wire [ 7:0] received_i,
    // verilator lint_on UNUSEDSIGNAL
    // Moves on by one byte, or back to the first block that the host lacks.
    input  wire        next_i,
    input  wire        seek_i,
    output reg  [12:0] offset_o,
    // The byte at offset_o, and whether there is one. Both follow it by a clock.
    output wire [ 7:0] data_o,
    output wire        filled_o
);
  `include "hilt_link_protocol.vh"

  localparam integer TOP = BUFFER_LOG2;

  // What is read while it is written is read again before filled_o rises.
  (* no_rw_check *) reg [7:0] memory[0:(1<<BUFFER_LOG2)-1];
  reg [TOP:0] write_q, send_q;
  reg [7:0] data_q;
  reg ready_q, taken_q, filled_q;

  wire [TOP:0] kept = {received_i[TOP-BLOCK_LOG2:0], {BLOCK_LOG2{1'b0}}};
  wire full = write_q[TOP:BLOCK_LOG2] == {!kept[TOP], kept[TOP-1:BLOCK_LOG2]};
  wire take = valid_i && ready_q;

  always @(posedge clk_i) begin
    // Writing to the free place whether or not the byte is valid keeps valid_i off the memory's slow inputs.
    if (ready_q) memory[write_q[TOP-1:0]] <= data_i;
    data_q <= memory[send_q[TOP-1:0]];
  end

  always @(posedge clk_i) begin
    if (taken_q) write_q <= write_q + 1'b1;
    if (next_i || seek_i) send_q <= seek_i ? kept : send_q + 1'b1;
    taken_q  <= take;
    ready_q  <= !take && !taken_q && !full;
    filled_q <= send_q != write_q;
    if (clear_i) begin
      write_q <= 0;
      send_q  <= 0;
      ready_q <= 1'b0;
    end
  end

  always @* begin
    offset_o = 0;
    offset_o[TOP:0] = send_q;
  end

  assign ready_o  = ready_q;
  assign data_o   = data_q;
  assign filled_o = filled_q;
endmodule

`default_nettype wire
