// Two counters that stay equal, so that `alarm` needs proofs.
module lane #(
    parameter int LIMIT = 5
) (
    input  logic clk, rst, go, a, b,
    output logic y, alarm
);
  logic [3:0] count, twin;
  always_ff @(posedge clk)
    if (rst) {count, twin} <= 0;
    else if (go && (a || b)) begin
      count <= count == 4'(LIMIT) ? 0 : count + 1;
      twin <= twin >= 4'(LIMIT) ? 0 : twin + 1;
    end
  assign y = count == 2 && a || twin == 3 && !b;
  assign alarm = count != twin || count > 4'(LIMIT);
endmodule
