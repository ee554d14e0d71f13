// A rotating checksum of the bytes that come with `valid`. With BUG=1, it also rotates in a second idle cycle.
module checksum #(
    parameter bit BUG = 0
) (
    input  logic       clk,
    input  logic       rst,
    input  logic       valid,
    input  logic [7:0] data,
    output logic [7:0] total
);
  logic       was_idle;
  logic [7:0] rotated;
  assign rotated = {total[6:0], total[7]};

  always_ff @(posedge clk) begin
    was_idle <= !rst && !valid;
    if (rst) total <= '0;
    else if (valid) total <= rotated + data;
    else if (was_idle) total <= BUG ? rotated : total;
  end
endmodule
