// The largest of the valid keys, from a tree. A few lines become hundreds of probes.
module ranking #(
    parameter int N = 128
) (
    input  logic clk, rst,
    input  logic [N-1:0] valid,
    input  logic [N-1:0][7:0] keys,
    output logic found,
    output logic [7:0] largest
);
  logic [2*N-1:1] has;
  logic [2*N-1:1][7:0] best;
  assign has[N+:N] = valid;
  assign best[N+:N] = keys;
  for (genvar i = 1; i < N; i++) begin : node
    wire second = !has[2*i] || has[2*i+1] && best[2*i+1] > best[2*i];
    assign has[i] = has[2*i] | has[2*i+1];
    assign best[i] = second ? best[2*i+1] : best[2*i];
  end
  always_ff @(posedge clk) {found, largest} <= rst ? '0 : {has[1], best[1]};
endmodule
