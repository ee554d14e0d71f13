// Bitstreams of small designs, run pin by pin.

#include <algorithm>
#include <random>
#include <sstream>

#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <fmt/format.h>

#include "sim/virtual_board/bitstream/decompile.hpp"
#include "sim/virtual_board/bitstream/load.hpp"
#include "tests/sim/bitstream_level/flow.hpp"
#include "tests/support/workspace.hpp"

namespace hilt::emulator {
namespace {

constexpr std::string_view ports = R"(
module top (input clock_i, inout [7:0] data_io, input flaga_i, flagc_i, flagd_i,
            output sloe_o, slrd_o, slwr_o, pktend_o, output [1:0] fifoadr_o);
)";

constexpr std::string_view every_cell = R"(
  wire clk;
  SB_GB_IO #(.PIN_TYPE(6'b000001)) clock_u (.PACKAGE_PIN(clock_i), .GLOBAL_BUFFER_OUTPUT(clk));

  // Each way to drive a pad, with a plain or a registered input, on either edge.
  wire [7:0] rising, falling;
  reg [39:0] noise = 0;
  genvar i;
  for (i = 0; i < 8; i = i + 1) begin : pads
    SB_IO #(.PIN_TYPE({1'b1, i[2], i[1:0], 1'b0, i == 2 || i == 5}), .NEG_TRIGGER(i == 3 || i == 4)) pad_u (
        .PACKAGE_PIN(data_io[i]), .INPUT_CLK(clk), .OUTPUT_CLK(clk), .CLOCK_ENABLE(i & 5 ? noise[30] | flagd_i : 1'b1),
        .OUTPUT_ENABLE(noise[8 + i] & noise[20]), .D_OUT_0(noise[i]), .D_OUT_1(noise[16 + i]),
        .D_IN_0(rising[i]), .D_IN_1(falling[i]));
  end
  always @(posedge clk) noise <= {noise[38:0], noise[39] ^ noise[17] ^ flaga_i};
  assign fifoadr_o = {^(rising & noise[31:24]), ^(falling & noise[39:32])};

  // Each width is written, and read as another.
  wire [3:0] parity;
  for (i = 0; i < 4; i = i + 1) begin : rams
    wire [15:0] data;
    wire [10:0] row = {noise[12:10], noise[13], 3'b0, noise[17:14]};
    SB_RAM40_4K #(.WRITE_MODE(i), .READ_MODE(3 - i), .INIT_0({8{32'h9e3779b9}} * (12345 + i)), .INIT_8({8{32'hdeadbeef}} * 77))
      ram_u (.RCLK(clk), .RCLKE(noise[3] | noise[4]), .RE(!(noise[0] & noise[1])), .RADDR(row), .RDATA(data),
             .WCLK(clk), .WCLKE(noise[0]), .WE(noise[1]), .WADDR(row), .WDATA(noise[33:18]), .MASK(noise[39:24]));
    assign parity[i] = ^(data & noise[35:20]);
  end
  wire [15:0] late;
  SB_RAM40_4KNR #(.INIT_0({8{32'h12345678}})) falling_u (
      .RCLKN(clk), .RCLKE(1'b1), .RE(1'b1), .RADDR({8'b0, noise[2:0]}), .RDATA(late),
      .WCLK(clk), .WCLKE(1'b1), .WE(noise[9]), .WADDR({8'b0, noise[3:1]}), .WDATA(noise[25:10]), .MASK(16'b0));
  assign {sloe_o, slrd_o} = {parity[0] ^ parity[1] ^ late[3], parity[2] ^ parity[3]};

  // Each kind of flip-flop, a carry chain, and a latch that is a LUT's loop.
  reg cleared = 0, on_fall = 0, half = 0, slow = 0, slower = 0;
  reg [9:0] sum = 0;
  wire set_q, latched, half_clk;
  always @(posedge clk or posedge flagc_i) if (flagc_i) cleared <= 0; else if (noise[5]) cleared <= noise[6];
  SB_DFFES set_u (.C(clk), .S(flagc_i & flagd_i), .E(noise[2]), .D(noise[7]), .Q(set_q));
  always @(negedge clk) if (noise[8]) on_fall <= noise[9] ? 1 : noise[10];
  always @(posedge clk) sum <= noise[3:0] == 0 ? 0 : sum + noise[19:10];
  SB_LUT4 #(.LUT_INIT(16'h00ca)) latch_u (.I0(latched), .I1(noise[11]), .I2(flagd_i), .I3(1'b0), .O(latched));
  assign slwr_o = cleared ^ set_q ^ on_fall ^ latched;

  // A clock that a flip-flop makes comes after the data that changes with it, and a shift register on it holds.
  always @(posedge clk) half <= !half && noise[12];
  SB_GB half_u (.USER_SIGNAL_TO_GLOBAL_BUFFER(half), .GLOBAL_BUFFER_OUTPUT(half_clk));
  always @(posedge half_clk) {slower, slow} <= {slow, noise[13]};
  assign pktend_o = slower ^ sum[9];
endmodule
)";

// The board drives each data pin weakly. Its pins change as the clock falls, and are read after it has risen.
constexpr std::string_view bench = R"(
module bench;
  reg clock = 0;
  reg [11:0] given = 0, stimuli[0:2999];
  wire [7:0] data;
  wire [5:0] controls;
  assign (weak0, weak1) data = given[7:0];
  top top_u (clock, data, given[8], given[10], given[11], controls[0], controls[1], controls[2], controls[3], controls[5:4]);
  initial begin
    $readmemh("stimuli.txt", stimuli);
    for (integer i = 0; i < 3000; i++) begin
      given = stimuli[i];
      #1 clock = 0;
      #1 clock = 1;
      #1 $display("%b%b", controls, data);
    end
  end
endmodule
)";

std::string run_in_icarus(const std::string& design, const std::string& stimuli) {
    const testing::Workspace workspace;
    workspace.write("all.sv", design + std::string(bench));
    workspace.write("stimuli.txt", stimuli);
    const fs::path cells = tool_path(Tool::yosys).parent_path() / "../share/yosys/ice40/cells_sim.v";
    const ProcessResult built = run_process(
        {{"iverilog", "-g2012", "-DNO_ICE40_DEFAULT_ASSIGNMENTS", "-s", "bench", "-o", "all.vvp", cells, "all.sv"},
         workspace.path()});
    INFO(built.output);
    REQUIRE(built.ok());
    return run_process({{"vvp", "all.vvp"}, workspace.path()}).output;
}

std::unique_ptr<Logic> load(const std::string& design, const Board& board) {
    return load_bitstream(testing::pack(testing::place_and_route(design, board)), board, {});
}

}  // namespace

TEST_CASE("a bitstream with every kind of cell does what Icarus makes of its source with Yosys's models", "[slow]") {
    const std::string design = std::string(ports) + std::string(every_cell);
    const Board board = testing::board_with_many_pins();
    const Bytes bitstream = testing::pack(testing::place_and_route(design, board));
    const auto logic = load_bitstream(bitstream, board, {});
    const std::vector<std::string> warnings = decompile(bitstream, board, {}).warnings;
    REQUIRE(warnings.size() == 1);
    CHECK(warnings[0].starts_with("the bitstream has a loop of logic"));

    std::mt19937 random(1);
    std::vector<unsigned> stimuli(3000);
    std::string text;
    for (std::size_t i = 0; i < stimuli.size(); ++i) {
        if (i >= 2) stimuli[i] = random() % 4096;
        text += fmt::format("{:03x}\n", stimuli[i]);
    }
    std::istringstream expected(run_in_icarus(design, text));
    std::size_t unknown = 0;
    for (std::size_t i = 0; i < stimuli.size(); ++i) {
        const abi::FpgaPins pins =
            logic->bus_cycle({static_cast<std::uint8_t>(stimuli[i]), static_cast<std::uint8_t>(stimuli[i] >> 8U)});
        std::string actual = fmt::format("{:06b}{:08b}", pins.controls, pins.data);
        std::string line;
        expected >> line;
        // Those models do not know what a RAM or an I/O register holds at power-up.
        for (std::size_t bit = 0; bit < line.size() && bit < actual.size(); ++bit) {
            if (line[bit] != 'x') continue;
            actual[bit] = 'x';
            ++unknown;
        }
        CAPTURE(i);
        REQUIRE(actual == line);
    }
    CHECK(unknown < 500);
}

TEST_CASE("power-up, floating pins and a RAM's collisions are as unkind as they can be") {
    const auto logic = load(std::string(ports) + R"(
  // Never clocked, but set from the start.
  SB_DFFS set_u (.C(flaga_i), .S(!flagc_i), .D(1'b0), .Q(sloe_o));
  // Its clock is high from the start, which is no edge.
  wire inverted;
  SB_LUT4 #(.LUT_INIT(16'h0001)) not_u (.I0(flaga_i), .I1(1'b0), .I2(1'b0), .I3(1'b0), .O(inverted));
  SB_DFF edge_u (.C(inverted), .D(1'b1), .Q(slrd_o));
  SB_IO #(.PIN_TYPE(6'b101001), .PULLUP(1)) pulled_u (.PACKAGE_PIN(slwr_o), .OUTPUT_ENABLE(flagd_i), .D_OUT_0(1'b0));
  SB_IO #(.PIN_TYPE(6'b101001)) floating_u (.PACKAGE_PIN(pktend_o), .OUTPUT_ENABLE(flagd_i), .D_OUT_0(1'b1));
  // Bit 0 is written while it is read, and bit 1 is masked.
  wire [15:0] data;
  SB_RAM40_4K #(.INIT_0(3)) ram_u (.RCLK(clock_i), .RCLKE(1'b1), .RE(1'b1), .RADDR(11'b0), .RDATA(data),
      .WCLK(clock_i), .WCLKE(1'b1), .WE(flagd_i), .WADDR(11'b0), .WDATA({15'b0, data_io[0]}), .MASK(16'hfffe));
  assign fifoadr_o = data[1:0];
endmodule)",
                            testing::board_with_many_pins());
    const auto cycle = [&](std::uint8_t flags, std::uint8_t data = 0) {
        return fmt::format("{:06b}", logic->bus_cycle({data, flags}).controls);
    };
    CHECK(cycle(0b0000) == "110101");
    CHECK(cycle(0b0100) == "110101");
    CHECK(cycle(0b1100, 1) == "101001");
    CHECK(cycle(0b1100, 1) == "101001");
    CHECK(cycle(0b0101) == "110100");
    CHECK(cycle(0b0100) == "110110");
}

TEST_CASE("a loop that never settles stops the simulation") {
    const auto logic = load(R"(
module top (input clock_i, rx_i, output tx_o);
  SB_LUT4 #(.LUT_INIT(16'h0001)) ring_u (.I0(tx_o), .I1(rx_i), .I2(1'b0), .I3(1'b0), .O(tx_o));
endmodule)",
                            load_board("icestick"));
    Bytes cycles{1, 1};
    logic->run(cycles);
    cycles = {0};
    CHECK_THROWS_WITH(logic->run(cycles), Catch::Matchers::ContainsSubstring("did not converge"));
}

TEST_CASE("the PLL runs as its bits say, and the FPGA is busy for just as long as it is at work") {
    // After RX has been low, TX goes low for the 20,000th cycle. Another counter never stops.
    const Board board = load_board("icestick");
    const auto logic = load(R"(
module top (input clock_i, rx_i, output tx_o);
  wire clk, locked;
  SB_PLL40_CORE #(.FEEDBACK_PATH("SIMPLE"), .DIVF(79), .DIVQ(4), .FILTER_RANGE(1)) pll_u (
      .REFERENCECLK(clock_i), .RESETB(1'b1), .BYPASS(1'b0), .PLLOUTCORE(clk), .LOCK(locked));
  reg [14:0] left = 0;
  reg [2:0] free = 0;
  reg sampled = 0;
  always @(posedge clk) begin
    left <= locked && !rx_i ? 20000 : left - (left != 0);
    free <= free == 6 ? 0 : free + 1;
    if (!rx_i) sampled <= free == 0;
  end
  assign tx_o = left != 1 && !(sampled && left == 20000);
endmodule)",
                            board);
    CHECK(logic->clock_hz() == 60e6);
    const auto run = [&](std::size_t count, std::uint8_t rx) {
        Bytes cycles(count, rx);
        logic->run(cycles);
        return cycles;
    };
    run(10, 0);
    CHECK(std::ranges::count(run(30'000, 1), abi::tx_high) > 20'000);

    std::string marks;
    for (int round = 0; round < 14; ++round) {
        marks += (run(1, 0)[0] & abi::tx_high) != 0 ? '-' : '*';
        const Bytes cycles = run(70'000, 1);
        CHECK(std::ranges::count(std::span(cycles).first(19'998), abi::tx_high | abi::busy) == 19'998);
        CHECK(cycles[19'998] == abi::busy);
        CHECK(cycles.back() == abi::tx_high);
    }
    // A round takes a cycle more than a multiple of seven, also when most of it is skipped.
    CHECK(std::ranges::count(marks, '*') == 2);
    CHECK(marks.substr(0, 7) == marks.substr(7));
}

}  // namespace hilt::emulator
