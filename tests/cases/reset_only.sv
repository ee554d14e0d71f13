// A register that only its asynchronous reset assigns still leaves its initial value.
module reset_only (input logic clk, rst, a, output logic y, z);
  logic fresh = 1'b1;
  always_ff @(posedge clk or posedge rst) begin
    if (rst) begin : clear  // expect covered
      fresh <= 1'b0;
      z <= 1'b0;
    end else z <= a;
  end
  assign y = fresh || a;  // expect unreachable covered
endmodule
