// The tests that a team already has. `+dose` or `+alarm` picks one, and it writes a waveform of that name.

module pump_tb;
  logic clk = 0, rst = 1, start = 0, stop = 0, door_closed = 1, air = 0, blocked = 0;
  logic [3:0] dose = 3;
  wire motor, alarm, service;

  pump dut (
      .clk_i(clk),
      .rst_i(rst),
      .start_i(start),
      .stop_i(stop),
      .dose_i(dose),
      .door_closed_i(door_closed),
      .air_i(air),
      .blocked_i(blocked),
      .motor_o(motor),
      .alarm_o(alarm),
      .service_o(service)
  );

  initial forever #5 clk = !clk;

  task automatic after_edge(input logic want_motor, input logic want_alarm);
    @(negedge clk);
    if ({motor, alarm, service} !== {want_motor, want_alarm, 1'b0}) $fatal(1, "wrong outputs at %0t", $time);
  endtask

  task automatic start_dose;
    after_edge(0, 0);
    rst = 0;
    after_edge(0, 0);
    start = 1;
    after_edge(1, 0);
    start = 0;
  endtask

  initial begin
    if ($test$plusargs("alarm")) begin
      $dumpfile("alarm.vcd");
      $dumpvars(0, pump_tb);
      start_dose();
      air = 1;
      after_edge(0, 1);
      air   = 0;
      start = 1;
      after_edge(0, 1);
      start = 0;
      stop  = 1;
      after_edge(0, 0);
    end else begin
      $dumpfile("dose.vcd");
      $dumpvars(0, pump_tb);
      start_dose();
      door_closed = 0;
      after_edge(0, 0);
      door_closed = 1;
      after_edge(1, 0);
      after_edge(1, 0);
      after_edge(0, 0);
    end
    after_edge(0, 0);
    $display("TEST PASSED");
    $finish;
  end
endmodule
