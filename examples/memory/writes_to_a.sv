// Counts, up to two, the writes to address A since the memory was last emptied. The memory itself cannot tell a value
// that was overwritten from one that was written once.

module writes_to_a (
    input wire       clk,
    input wire [2:0] address,
    input wire [3:0] mode,
    input wire       error,
    input wire       rst
);
  logic [1:0] writes_q;

  wire       emptied = !mode[3] && mode[2] && !(error && mode[0]);
  wire       writes_a = !error && mode[1] && address == 3'd1;
  wire [1:0] kept = emptied ? 2'd0 : writes_q;

  always_ff @(posedge clk)
    if (rst) writes_q <= '0;
    else writes_q <= writes_a && kept != 2'd2 ? kept + 2'd1 : kept;
endmodule
