module lanes #(
    parameter int N = 1
) (
    input  logic clk, rst,
    input  logic [N-1:0] go, a, b,
    output logic [N-1:0] y, alarm
);
  for (genvar i = 0; i < N; i++) begin : each
    lane #(5 + i % 9) u (clk, rst, go[i], a[i], b[i], y[i], alarm[i]);
  end
endmodule
