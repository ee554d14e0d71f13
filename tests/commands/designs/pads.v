// Each way to drive an inout: in the top module, in submodules, in a generate loop, by a gate, and several at once.
module open_drain (inout line, input pull, output level);
  assign line = pull ? 1'b0 : 1'bz;
  assign level = line;
endmodule

module buffer #(parameter W = 1) (y, d, on);
  output [W-1:0] y;
  input [W-1:0] d;
  input on;
  assign y = on ? d : {W{1'bz}};
endmodule

module pads (
    input clk, rst,
    input [1:0] pull,
    input [3:0] drive, value,
    inout sda,
    inout [0:3] gpio,
    inout [3:0] bus,
    inout strobe,
    output reg [3:0] seen,
    output stuck, echo
);
  wire level;
  open_drain first (.line(sda), .pull(pull[0]), .level(level)), second (sda, pull[1], );
  assign stuck = pull[0] && level;
  assign echo = !pull[0] && sda;

  genvar i;
  generate
    for (i = 0; i < 4; i = i + 1) assign gpio[i] = drive[i] ? value[i] : 1'bz;
  endgenerate

  buffer #(2) low (.y(bus[1:0]), .d(value[1:0]), .on(drive[0] && drive[1]));
  wire [1:0] high = {drive[3] ? value[3] : 1'bz, 1'bz};
  assign bus[3:2] = high;
  bufif0 gate (strobe, value[0], drive[2]);

  always @(posedge clk)
    if (rst) seen <= 0;
    else if (strobe || bus[2]) seen <= gpio ^ bus;
endmodule
