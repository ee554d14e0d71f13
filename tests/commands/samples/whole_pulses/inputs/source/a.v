module a(input clk, rst, d, e, output reg q, output y);
always @(posedge clk) if (rst) q <= 0; else if (d) q <= !q;
assign y = clk || (q && e);
endmodule
