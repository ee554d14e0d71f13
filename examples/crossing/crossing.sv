// Carries words from one clock to another, with a request and an acknowledgement that toggle.
module crossing #(parameter BUG = 0) (
    input  logic       wclk, rclk, rst,
    input  logic       send,
    input  logic [3:0] data,
    output logic       busy,
    output logic       valid,
    output logic [3:0] got
);
  logic request, acknowledge;
  logic [1:0] request_seen, acknowledge_seen;
  logic [3:0] held;

  assign busy = request != acknowledge_seen[1];
  always_ff @(posedge wclk)
    if (rst) {request, acknowledge_seen, held} <= '0;
    else begin
      acknowledge_seen <= {acknowledge_seen[0], acknowledge};
      if (send && !busy) {request, held} <= {~request, data};
    end

  wire arrives = request_seen[1] != acknowledge;
  always_ff @(posedge rclk)
    if (rst) {request_seen, acknowledge, got} <= '0;
    else begin
      request_seen <= {request_seen[0], request};
      acknowledge  <= request_seen[1];
      if (arrives) got <= held;
    end

  if (BUG == 0) begin : right_clock
    always_ff @(posedge rclk) valid <= arrives && !rst;
  end else begin : wrong_clock
    always_ff @(posedge wclk) valid <= arrives && !rst;
  end
endmodule
