// Ports that are interfaces, structures, enumerations and arrays, and an interface inside the design.
package link_types;
  typedef enum logic [1:0] {OFF, SLOW, FAST} speed_t;
  typedef struct packed {speed_t speed; logic invert;} mode_t;
  typedef struct {logic [3:0] limit; logic enabled[2];} settings_t;
endpackage

interface stream #(parameter W = 2) (input logic clk, rst_n);
  logic valid, ready;
  logic [W-1:0] data;
  wire fire = valid && ready;

  function automatic logic is_over(logic [3:0] limit);
    return valid && data > limit;
  endfunction

  clocking driver @(posedge clk);
    output valid, data;
  endclocking
  task automatic send(logic [W-1:0] word);
    @(posedge clk) {valid, data} <= {1'b1, word};
  endtask

  modport sink(input clk, rst_n, valid, data, fire, output ready, import is_over);
  modport source(input ready, output valid, data);
  modport tester(clocking driver, import send);
endinterface

interface lamp;
  logic on, dimmed;
  initial dimmed = 1'b0;
endinterface

module forward (stream.source out, input logic valid, input logic [3:0] data);
  assign out.valid = valid;
  assign out.data = data;
endmodule

module link
  import link_types::*;
(
    stream.sink in,
    lamp lamps[2],
    input mode_t mode,
    input settings_t settings,
    input speed_t allowed[2],
    input logic [1:0] weights[1:0][2],
    output settings_t kept,
    output logic [3:0] last
);
  stream #(4) inner (in.clk, in.rst_n);
  forward forward (.out(inner), .valid(in.fire), .data(4'(in.data) ^ {4{mode.invert}}));
  assign inner.ready = 1'b1;
  assign in.ready = mode.speed == allowed[1] && settings.enabled[0];
  assign lamps[0].on = in.is_over(settings.limit) || lamps[1].dimmed;
  assign kept.limit = {weights[1][0], weights[0][1]};
  assign kept.enabled = settings.enabled;

  always_ff @(posedge in.clk or negedge in.rst_n)
    if (!in.rst_n) last <= '0;
    else if (inner.fire) last <= inner.data;
endmodule
