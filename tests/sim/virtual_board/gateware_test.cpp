#include "sim/virtual_board/model/gateware.hpp"

#include <string>

#include <catch2/catch_test_macros.hpp>

#include "tests/support/workspace.hpp"

namespace hilt::emulator {
namespace {

// It steps in every cycle in which RX is low. TX shows the design's output, and `busy` its probe.
constexpr std::string_view top = R"(
module hilt_top (input wire clock_i, input wire rx_i, output wire tx_o);
  wire link_clk, locked, design_clk, output_bit, probe_bit;
  reg tx_q = 0, probe_q = 0;
  wire busy = probe_q, step_edge = design_clk;
  SB_PLL40_CORE #(.DIVR(0), .DIVF(63), .DIVQ(4)) pll_u (
      .REFERENCECLK(clock_i), .RESETB(1'b1), .BYPASS(1'b0), .PLLOUTGLOBAL(link_clk), .LOCK(locked));
  SB_GB buffer_u (.USER_SIGNAL_TO_GLOBAL_BUFFER(link_clk && locked && !rx_i), .GLOBAL_BUFFER_OUTPUT(design_clk));
  `HILT_DESIGN design_u (
      .clock_i(design_clk), .ticks_i(1'b1), .inputs_i(1'b0), .outputs_o(output_bit), .probes_o(probe_bit));
  always @(posedge design_clk) {tx_q, probe_q} <= {output_bit, probe_bit};
  assign tx_o = tx_q;
endmodule

// Both outputs are always 0, unless Verilator's data-flow optimiser loses the `casez`.
module hilt_design (input wire clock_i, ticks_i, input wire inputs_i, output wire outputs_o, output wire probes_o);
  reg [3:0] count = 0;
  reg [1:0] parts;
  wire chosen = count[1] ? count[0] : !count[2];
  always @(posedge clock_i) count <= count + 1;
  always @* begin
    casez (count[1:0])
      2'b1?: parts[0] = count[0];
      2'b0?: parts[0] = !count[2];
    endcase
    if (count[0]) parts[1] = count[2];
    else parts[1] = count[3];
  end
  assign outputs_o = parts != {count[0] ? count[2] : count[3], chosen};
  assign probes_o = 0;
endmodule
)";

/// For each of six cycles after the PLL has had time to lock, the sum of its flags.
std::string flags_of(Logic& logic) {
    Bytes idle(5000, 1);
    logic.run(idle);
    Bytes cycles{0, 0, 0, 0, 1, 1};
    logic.run(cycles);
    std::string digits;
    for (const std::uint8_t cycle : cycles) digits += std::to_string(cycle);
    return digits;
}

}  // namespace

TEST_CASE("a PLL locks only within the data sheet's ranges") {
    CHECK(pll_output_hz(12e6, 0, 63, 4) == 48e6);
    CHECK(pll_output_hz(12e6, 1, 127, 4) == 0);
    CHECK(pll_output_hz(12e6, 0, 31, 3) == 0);
    CHECK(pll_output_hz(12e6, 0, 95, 4) == 0);
    CHECK(pll_output_hz(12e6, 0, 63, 1) == 0);
    CHECK(pll_output_hz(12e6, 0, 63, 6) == 0);
}

TEST_CASE("gateware runs at its PLL's rate, with the outputs flipped in the chosen steps") {
    const testing::Workspace workspace;
    workspace.write("top.v", top);
    const BuiltImage image{.folder = workspace.path(), .verilog = {"top.v"}, .output_width = 1, .probe_width = 1};

    const auto first = load_gateware(image, 12e6, {.first = 0, .flipped = {0, 2}}, {});
    CHECK(first->clock_hz() == 48e6);
    CHECK(flags_of(*first) == "545400");
    CHECK(flags_of(*load_gateware(image, 12e6, {.first = 10, .flipped = {2, 11}}, {})) == "454400");
    CHECK(flags_of(*load_gateware(image, 25e6, {}, {})) == "000000");
}

}  // namespace hilt::emulator
