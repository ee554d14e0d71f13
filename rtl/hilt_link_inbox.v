`default_nettype none

// The buffer from the host. A frame is written as it arrives, and can be read only once it is committed.
// Pointers have one bit more than addresses, which tells full from empty.
module hilt_link_inbox #(
    parameter integer BUFFER_LOG2 = 10
) (
    input  wire       clk_i,
    input  wire       clear_i,
    // At most one write in three clocks.
    input  wire [7:0] data_i,
    input  wire       write_i,
    output wire       full_o,
    // Keeps what was written, less the check bytes.
    input  wire       commit_i,
    // Forgets what was not kept.
    input  wire       roll_back_i,
    output wire [7:0] data_o,
    output wire       valid_o,
    input  wire       ready_i,
    // The count of blocks that have been read, and a pulse when it grows.
    output reg  [7:0] consumed_o,
    output wire       freed_o
);
  `include "hilt_link_protocol.vh"

  localparam integer TOP = BUFFER_LOG2;

  // No address is read while it is written.
  (* no_rw_check *) reg [7:0] memory[0:(1<<BUFFER_LOG2)-1];
  reg [TOP:0] write_q, committed_q, read_q;
  reg [7:0] data_q;
  reg full_q, filled_q, fetch_q, valid_q, block_q;

  always @(posedge clk_i) begin
    if (write_i) memory[write_q[TOP-1:0]] <= data_i;
    if (fetch_q) data_q <= memory[read_q[TOP-1:0]];
  end

  always @(posedge clk_i) begin
    if (write_i || roll_back_i) write_q <= roll_back_i ? committed_q : write_q + 1'b1;
    if (commit_i) committed_q <= write_q - CRC_BYTES[TOP:0];
    if (fetch_q) read_q <= read_q + 1'b1;
    full_q   <= write_q[TOP:BLOCK_LOG2] == {!read_q[TOP], read_q[TOP-1:BLOCK_LOG2]};
    filled_q <= read_q != committed_q;
    // filled_q is stale in the clock after a fetch, when valid_q is always set.
    fetch_q  <= filled_q && !fetch_q && !valid_q;
    valid_q  <= fetch_q || valid_q && !ready_i;
    block_q  <= read_q[BLOCK_LOG2];
    if (clear_i) begin
      write_q     <= 0;
      committed_q <= 0;
      read_q      <= 0;
      fetch_q     <= 1'b0;
      valid_q     <= 1'b0;
    end
  end

  always @* begin
    consumed_o = 0;
    consumed_o[TOP-BLOCK_LOG2:0] = read_q[TOP:BLOCK_LOG2];
  end

  assign full_o  = full_q;
  assign data_o  = data_q;
  assign valid_o = valid_q;
  assign freed_o = block_q != read_q[BLOCK_LOG2];
endmodule

`default_nettype wire
