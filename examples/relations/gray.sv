// Converts a byte to Gray code, or back. With BUG=1, decoding leaves the top bit out of the lowest one.
module gray #(
    parameter bit BUG = 0
) (
    input  logic       decode,
    input  logic [7:0] value,
    output logic [7:0] result
);
  logic [7:0] decoded;
  for (genvar i = 1; i < 8; i++) begin : g_bit
    assign decoded[i] = ^value[7:i];
  end
  assign decoded[0] = ^{value[7] & ~BUG, value[6:0]};
  assign result = decode ? decoded : value ^ (value >> 1);
endmodule
