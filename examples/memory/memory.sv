// A memory of four bytes. One step reads, then erases everything, then writes, as far as its mode asks for each.
// It stops at the first of these that fails.

`default_nettype none

module memory (
    input  wire        clk,
    input  wire        rst,       // Synchronous. It empties the memory.
    input  wire  [2:0] address,   // 0 to 3 are valid.
    input  wire  [7:0] value,     // What a write stores.
    input  wire  [7:0] fallback,  // What a read gives where nothing is stored.
    input  wire  [3:0] mode,      // Bit 0 reads, bit 1 writes and bit 2 erases. Bit 3 makes the mode invalid.
    output logic [7:0] data,      // 0 unless a read succeeds.
    output logic       error
);
  logic [7:0] cells_q[4];
  logic [3:0] stored_q;  // Which cells hold a value.

  logic mode_valid, address_valid, read, write, erase;
  logic [1:0] index;
  assign mode_valid = !mode[3];
  assign address_valid = address < 3'd4;
  assign {erase, write, read} = mode[2:0];
  assign index = address[1:0];

  assign error = !mode_valid || (!address_valid && (read || write));

  always_comb begin
    data = '0;
    if (mode_valid && read && address_valid) data = stored_q[index] ? cells_q[index] : fallback;
  end

  always_ff @(posedge clk) begin
    if (rst) begin
      stored_q <= '0;
    end else if (mode_valid) begin
      if (erase && (address_valid || !read)) stored_q <= '0;
      if (write && address_valid) begin
        stored_q[index] <= 1'b1;
        cells_q[index]  <= value;
      end
    end
  end
endmodule

`default_nettype wire
