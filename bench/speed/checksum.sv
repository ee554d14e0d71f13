// A linear checksum. A function works out the row of each bit, and a loop with a decision applies it.
module checksum (
    input  logic clk, rst, take,
    input  logic [31:0] data,
    output logic [31:0] sum
);
  function automatic logic [31:0] row_of(int index);
    logic [31:0] row = 32'h9e3779b9 + index;
    for (int round = 0; round < 16; round++)
      for (int i = 0; i < 32; i++) row[i] ^= row[(i+round+5)%32] & row[(i+17)%32];
    return row;
  endfunction

  wire [31:0] mixed = sum + data;
  logic [31:0] next;
  for (genvar n = 0; n < 32; n++) begin : each
    wire [31:0] row = row_of(n);
    always_comb begin
      next[n] = 0;
      for (int i = 0; i < 32; i++) if (row[i]) next[n] = next[n] ^ mixed[i];
    end
  end
  always_ff @(posedge clk)
    if (rst) sum <= 0;
    else if (take) sum <= next;
endmodule
