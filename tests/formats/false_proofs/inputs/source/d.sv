// Under the first rules, `trip` is a reset, the clock reads 0 and the opening counts for nothing.
/* verilator lint_off PROCASSINIT */
module d (input clk, rst, trip, run, output logic motor, cold, output pin, odd);
  logic tripped = 0, booted = 0;
  bit [1:0] state;
  always_ff @(posedge clk or posedge trip)
    if (trip) tripped <= 1;
    else tripped <= tripped;
  always_ff @(posedge clk) begin
    booted <= 1;
    if (rst) state <= 0;
    else state <= {run, 1'b0};
    if (!tripped) motor <= run;
    if (!booted) cold <= 1;
  end
  assign pin = clk ? motor : cold;
  assign odd = state[0] ? run : state[1];
endmodule
