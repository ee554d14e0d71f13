// Flow control: a sender takes a credit for each packet, and the receiver gives it back.
module credits (
    input  logic       clk,
    input  logic       rst,
    input  logic       take,
    input  logic       give,
    output logic       granted,
    output logic [1:0] left
);
  assign granted = take && left != 0;

  always_ff @(posedge clk)
    if (rst) left <= 3;
    else if (granted && !give) left <= left - 1;
    else if (give && !granted && left != 3) left <= left + 1;
endmodule
