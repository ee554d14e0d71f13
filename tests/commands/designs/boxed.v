// `store` never gives an odd word and cannot be synthesised. `vendor_lock` has no source.
module store (clk, address, word);
  parameter W = 2;
  input clk;
  input [1:0] address;
  output [W-1:0] word;
  reg [W-1:0] word = 0;
  always @(posedge clk) word <= $random << 1;
endmodule

module watch (input [3:0] word, input locked, output alarm);
  assign alarm = word[0] && locked;
endmodule

module boxed (input clk, rst, next, output alarm, never, same);
  reg [1:0] address;
  always @(posedge clk)
    if (rst) address <= 0;
    else if (next) address <= address + 1;

  wire [7:0] words;
  genvar i;
  generate
    for (i = 0; i < 2; i = i + 1) begin : bank
      store #(4) store (clk, address, words[4*i+:4]);
    end
  endgenerate
  wire locked;
  vendor_lock #(.CYCLES(9)) lock (.CLK(clk), .BUSY(address[1]), .LOCKED(locked));
  watch watch (words[3:0], locked, alarm);
  assign never = words[7:4] == 3 && words[7];
  assign same = words[7:4] == words[3:0];
endmodule
