// Fires after `run` has been high for 2^18 steps. No state repeats in between, so a simulator cannot skip any.
module timer (
    input  logic clk,
    input  logic rst,
    input  logic run,
    output logic fired
);
  logic [17:0] count;
  assign fired = run && count == '1;

  always_ff @(posedge clk) count <= rst || !run ? '0 : count + 1;
endmodule
