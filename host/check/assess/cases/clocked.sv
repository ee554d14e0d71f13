// Known-answer cases with state. Each is one instance, and answers.toml says what hilt must report of it.
// verilator lint_off DECLFILENAME
module clocked (
    input logic clk, rst, go,
    output logic late, never, apart, beyond, expired
);
  logic started;
  logic [3:0] left, right;
  logic [7:0] phase;
  logic [11:0] waited;

  always_ff @(posedge clk) begin
    if (rst) begin
      started <= 1'b0;
      left <= 4'd0;
      right <= 4'd0;
      phase <= 8'd0;
      waited <= 12'd0;
    end else begin
      started <= 1'b1;
      if (go) begin
        left <= left + 4'd1;
        right <= right - 4'd15;
        phase <= phase == 8'd150 ? 8'd0 : phase + 8'd1;
        waited <= 12'd0;
      end else waited <= waited + 12'd1;
    end
  end

  follower arms (.a(started), .y(late));
  contradiction contradiction (.a(go), .y(never));
  follower twins (.a(left != right), .y(apart));
  follower wrapped (.a(phase == 8'd200), .y(beyond));
  follower deep (.a(waited == 12'd3000), .y(expired));
endmodule

module follower (input logic a, output logic y);
  always_comb begin
    if (a) y = 1'b1;
    else y = 1'b0;
  end
endmodule

module contradiction (input logic a, output logic y);
  assign y = a && !a;
endmodule
