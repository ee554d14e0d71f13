#pragma once

// Designs with what real RTL has at its edges. They are odd on purpose.

#include <string_view>

namespace hilt::testing::real_rtl {

inline constexpr std::string_view pads =
    R"(// Each way to drive an inout: in the top module, in submodules, in a generate loop, by a gate, and several at once.
module open_drain (inout line, input pull, output level);
  assign line = pull ? 1'b0 : 1'bz;
  assign level = line;
endmodule

module buffer #(parameter W = 1) (y, d, on);
  output [W-1:0] y;
  input [W-1:0] d;
  input on;
  assign y = on ? d : {W{1'bz}};
endmodule

module pads (
    input clk, rst,
    input [1:0] pull,
    input [3:0] drive, value,
    inout sda,
    inout [0:3] gpio,
    inout [3:0] bus,
    inout strobe,
    output reg [3:0] seen,
    output stuck, echo
);
  wire level;
  open_drain first (.line(sda), .pull(pull[0]), .level(level)), second (sda, pull[1], );
  assign stuck = pull[0] && level;
  assign echo = !pull[0] && sda;

  genvar i;
  generate
    for (i = 0; i < 4; i = i + 1) assign gpio[i] = drive[i] ? value[i] : 1'bz;
  endgenerate

  buffer #(2) low (.y(bus[1:0]), .d(value[1:0]), .on(drive[0] && drive[1]));
  wire [1:0] high = {drive[3] ? value[3] : 1'bz, 1'bz};
  assign bus[3:2] = high;
  bufif0 gate (strobe, value[0], drive[2]);

  always @(posedge clk)
    if (rst) seen <= 0;
    else if (strobe || bus[2]) seen <= gpio ^ bus;
endmodule
)";

inline constexpr std::string_view link =
    R"(// Ports that are interfaces, structures, enumerations and arrays, and an interface inside the design.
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
)";

inline constexpr std::string_view link_model = R"(#include "hilt_model.hpp"

class Link {
public:
    void step(const hilt::Inputs& in, hilt::Outputs& out) {
        if (!in.in_rst_n) last_ = 0;
        const bool ready = in.mode >> 1 == in.allowed >> 2 && (in.settings_enabled & 1) != 0;
        out.in_ready = ready;
        out.lamps_0__on = (in.in_valid && in.in_data > in.settings_limit) || in.lamps_1__dimmed;
        out.kept_limit = in.weights >> 2 & 15;
        out.kept_enabled = in.settings_enabled;
        out.last = last_;
        if (in.in_rst_n && in.in_valid && ready) last_ = in.in_data ^ ((in.mode & 1) != 0 ? 15 : 0);
    }

private:
    unsigned last_ = 0;
};

HILT_MODEL(Link);
)";

inline constexpr std::string_view boxed =
    R"(// `store` never gives an odd word and cannot be synthesised. `vendor_lock` has no source.
module store (clk, address, word);
  parameter W = 2;
  input clk;
  input [1:0] address;
  output [W-1:0] word;
  reg [W-1:0] word = 0;
  always @(posedge clk) word <= $random << 1;
endmodule

module watch (input [3:0] word, input locked, output alarm);
  assign alarm = word[0] && locked;
endmodule

module boxed (input clk, rst, next, output alarm, never, same);
  reg [1:0] address;
  always @(posedge clk)
    if (rst) address <= 0;
    else if (next) address <= address + 1;

  wire [7:0] words;
  genvar i;
  generate
    for (i = 0; i < 2; i = i + 1) begin : bank
      store #(4) store (clk, address, words[4*i+:4]);
    end
  endgenerate
  wire locked;
  vendor_lock #(.CYCLES(9)) lock (.CLK(clk), .BUSY(address[1]), .LOCKED(locked));
  watch watch (words[3:0], locked, alarm);
  assign never = words[7:4] == 3 && words[7];
  assign same = words[7:4] == words[3:0];
endmodule
)";

inline constexpr std::string_view debug = R"(// Hardware among the code that people leave in it for simulation.
module rom #(parameter FILE = "") (input logic [1:0] address, output logic [3:0] word);
  logic [3:0] words[4];
  initial $readmemh(FILE, words);
  assign word = words[address];
endmodule

module debug (input logic clk, rst_n, go, stop, output logic [3:0] first, second, output logic flag);
  typedef enum logic [1:0] {IDLE, RUN, DONE} state_t;
  localparam NOISY = 0;
  state_t state;
  logic flags[4];
  initial $readmemb("flags.mem", flags);
  rom #("first.hex") one (state, first);
  rom #("second_rom.hex") two (state, second);
  assign flag = flags[state];

  import "DPI-C" function void trace(int state);
  integer log, noise, starts, cycles = 0;
  time started;
  real load = 0.0, delay = 0.1;
  string name;
  event finished;
  int history[$];
  bit verbose = $test$plusargs("verbose");

  function automatic string text_of(state_t value);
    return value == IDLE ? "idle" : "busy";
  endfunction
  task automatic stamp();
    started = $time;
  endtask

  always_ff @(posedge clk or negedge rst_n) begin
    if (!rst_n) begin
      state <= IDLE;
      load <= 0.0;
    end else begin
      if (state == IDLE && go) begin
        state <= #(delay) RUN;
        stamp();
      end
      if (state == RUN && stop) begin
        automatic int took = int'($time - started);
        state <= DONE;
        if (verbose && took > 3) $fdisplay(log, "%s took %0d", text_of(state), took);
        ->finished;
      end
      if (NOISY && verbose) state <= state_t'($random);
      load <= 0.9 * load + (state == RUN ? 0.1 : 0.0);
      assert (state != 2'd3) else $error("bad state");
    end
    if ($isunknown(go)) $fatal(1, "go is unknown");
  end

  initial begin
    log = $fopen("debug.log", "w");
    noise = $random;
    forever @(posedge clk) cycles++;
  end
  always @(finished) $display("%0d cycles", cycles);
  always @(negedge clk) if (go && stop) $display("both");
  always @(posedge clk) begin
    history.push_back(state);
    trace(state);
    if (go) starts <= starts + 1;
  end
  always_comb
    case (state)
      IDLE: name = "idle";
      default: name = state.name();
    endcase
  final $fclose(log);

  default clocking @(posedge clk); endclocking
  property ends(logic from);
    disable iff (!rst_n) from && stop |=> state == DONE;
  endproperty
  ends_soon: assert property (ends(state == RUN));
  cover property ($rose(go) ##[1:3] stop);
  covergroup states @(posedge clk);
    coverpoint state;
  endgroup
  states seen = new;
endmodule
)";

}  // namespace hilt::testing::real_rtl
