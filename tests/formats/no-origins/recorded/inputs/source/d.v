module d(input a, b, output y, z); assign y = a && b; endmodule
