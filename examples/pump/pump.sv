// A dosing pump. requirements.csv says what it must do.

`default_nettype none

module pump #(
    parameter logic [31:0] SERVICE_CYCLES = 32'd4_000_000_000
) (
    input  wire       clk_i,
    input  wire       rst_i,
    input  wire       start_i,
    input  wire       stop_i,
    input  wire [3:0] dose_i,
    input  wire       door_closed_i,
    input  wire       air_i,
    input  wire       blocked_i,
    output wire       motor_o,
    output wire       alarm_o,
    output wire       service_o
);
  logic [ 3:0] left_q;
  logic        alarm_q;
  logic [31:0] wear_q;

  assign motor_o   = left_q != 0 && door_closed_i;
  assign alarm_o   = alarm_q;
  assign service_o = wear_q == SERVICE_CYCLES;

  always_ff @(posedge clk_i) begin
    if (rst_i) begin
      left_q  <= 0;
      alarm_q <= 0;
      wear_q  <= 0;
    end else begin
      if (motor_o && (air_i || blocked_i)) begin
        left_q  <= 0;
        alarm_q <= 1;
      end else if (stop_i) begin
        left_q  <= 0;
        alarm_q <= 0;
      end else if (motor_o) begin
        left_q <= left_q - 1;
      end else if (start_i && door_closed_i && !alarm_q) begin
        left_q <= dose_i;
      end

      if (motor_o && !service_o) wear_q <= wear_q + 1;
    end
  end
endmodule

`default_nettype wire
