// 32 inputs and 32 outputs. The state depends on every step so far, so one that is lost or repeated shows in the rest.
module mixer (
    input wire clk,
    input wire [31:0] value,
    output reg [31:0] state
);
  initial state = 32'd0;
  always @(posedge clk) state <= {state[30:0], state[31]} + value;
endmodule
