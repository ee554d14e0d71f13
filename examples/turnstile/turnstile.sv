// A turnstile that opens for two small coins or one large one. With JAMS, its third passage leaves it open.

module turnstile #(
    parameter bit JAMS = 0
) (
    input  logic       clk,
    input  logic       rst,
    input  logic       push,
    input  logic [7:0] coin,    // The value of the coin that drops in this step, or 0.
    output logic       unlock,
    output logic       refund,
    output logic       alarm
);
  logic [1:0] credit_q, passed_q;
  logic is_open, pays, jammed;
  assign is_open = credit_q == 2'd2;
  assign pays = !push && coin != 0;
  assign jammed = JAMS && passed_q == 2'd2;

  assign alarm = push && !is_open;
  assign refund = pays && is_open;
  assign unlock = pays && !is_open && (coin >= 50 || credit_q == 2'd1);

  always_ff @(posedge clk) begin
    if (rst) begin
      {credit_q, passed_q} <= '0;
    end else if (push && is_open) begin
      if (!jammed) {credit_q, passed_q} <= {2'd0, passed_q + 2'(JAMS)};
    end else if (pays && !is_open) begin
      credit_q <= unlock ? 2'd2 : 2'd1;
    end
  end
endmodule
