// Adds two bytes, a nibble at a time. With BUG=1, the carry between the nibbles ignores bit 1 of b.
module adder #(
    parameter bit BUG = 0
) (
    input  logic [7:0] a,
    input  logic [7:0] b,
    output logic [8:0] sum
);
  logic carry;
  assign carry = 5'(a[3:0]) + 5'({b[3:2], b[1] & ~BUG, b[0]}) > 5'd15;
  assign sum[3:0] = a[3:0] + b[3:0];
  assign sum[8:4] = 5'(a[7:4]) + 5'(b[7:4]) + 5'(carry);
endmodule
