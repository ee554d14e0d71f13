module timer (
    input  wire clk,
    input  wire rst,
    input  wire tick,
    output wire done
);
  logic [2:0] count;
  assign done = count == 4 || count == 7;
  always_ff @(posedge clk)
    if (rst || done) count <= 0;
    else if (tick) count <= count + 1;
endmodule
