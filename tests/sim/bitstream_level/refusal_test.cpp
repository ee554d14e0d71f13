// Real bitstreams that must leave CDONE low.

#include <random>

#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <fmt/format.h>

#include "sim/virtual_board/bitstream/commands.hpp"
#include "sim/virtual_board/bitstream/decompile.hpp"
#include "sim/virtual_board/bitstream/load.hpp"
#include "tests/sim/bitstream_level/flow.hpp"
#include "tests/support/workspace.hpp"

namespace hilt::emulator {
namespace {

using Catch::Matchers::ContainsSubstring;
using testing::pack;
using testing::place_and_route;

std::string refusal(const Bytes& bitstream, const Board& board) {
    const Error error = testing::error_from([&] { load_bitstream(bitstream, board, {}); });
    INFO(error.what());
    CHECK(error.status() == ExitStatus::bad_input);
    return error.diagnostic().message;
}

/// For an iCEstick. Its filter suits another clock than that board's.
std::string small_design() {
    return place_and_route(R"(
module top (input clock_i, rx_i, output tx_o);
  wire clk;
  wire [15:0] data;
  SB_PLL40_CORE #(.FEEDBACK_PATH("SIMPLE"), .DIVF(63), .DIVQ(4), .FILTER_RANGE(4)) pll_u (
      .REFERENCECLK(clock_i), .RESETB(1'b1), .BYPASS(1'b0), .PLLOUTGLOBAL(clk));
  SB_RAM40_4K ram_u (.RCLK(clk), .RCLKE(1'b1), .RE(1'b1), .RADDR({10'b0, rx_i}), .RDATA(data));
  assign tx_o = data[0];
endmodule)",
                           load_board("icestick"));
}

/// Inverts one bit in each tile whose heading starts so.
std::string with_bit_flipped(std::string text, const std::string& heading, std::size_t row, std::size_t column) {
    for (std::size_t at = text.find(heading); at != std::string::npos; at = text.find(heading, at + 1)) {
        std::size_t line = at;
        for (std::size_t i = 0; i <= row; ++i) line = text.find('\n', line) + 1;
        text[line + column] = text[line + column] == '0' ? '1' : '0';
    }
    return text;
}

}  // namespace

TEST_CASE("bytes that would not configure the FPGA are refused, and padding is ignored") {
    const Board board = load_board("icestick");
    const Bytes good = pack(small_design());
    const Commands commands = read_commands(good, board.fpga);
    CHECK(commands.die == "1k");
    Bytes padded(9, 0xff);
    padded.insert(padded.end(), good.begin(), good.end());
    padded.resize(padded.size() + 99, 0xff);
    CHECK(read_commands(padded, board.fpga).bytes == commands.bytes);

    CHECK_THAT(refusal(good, load_board("icebreaker")),
               ContainsSubstring("for an iCE40 1k, but the board's is the up5k"));
    CHECK_THAT(refusal(Bytes(99, 0xff), board), ContainsSubstring("no iCE40 bitstream"));
    CHECK_THAT(refusal({good.begin(), good.end() - 3}, board), ContainsSubstring("ends before"));
    CHECK_THAT(refusal({0x7e, 0xaa, 0x99, 0x7e, 0x01, 0x06}, board), ContainsSubstring("does not fill"));
    CHECK_THAT(refusal({0x7e, 0xaa, 0x99, 0x7e, 0x11, 0x04}, board), ContainsSubstring("no valid command at byte 4"));
    CHECK_THAT(refusal({0x7e, 0xaa, 0x99, 0x7e, 0x44, 3, 0, 0, 0}, board), ContainsSubstring("several images"));

    Bytes damaged = good;
    damaged[5000] ^= 1U;
    CHECK_THAT(refusal(damaged, board), ContainsSubstring("fails its CRC check"));
    // The CRC starts after the preamble and two commands.
    const std::size_t first = good.size() - 1 - commands.bytes.size() + 8;
    std::mt19937 random(1);
    for (std::size_t i = 0; i < 200; ++i) {
        damaged = good;
        const std::size_t place = first + (i < 40 ? i : random() % (good.size() - 1 - first));
        damaged[place] ^= 1U << (random() % 8);
        CAPTURE(place);
        CHECK_THROWS_AS(read_commands(damaged, board.fpga), Error);
    }
}

TEST_CASE("each primitive that the decompiler would lose is named") {
    const Board board = load_board("icebreaker");
    const std::string text = place_and_route(R"(
module top (input clock_i, rx_i, output tx_o, output led_o);
  wire fast, slow, a, b, pwm, i2c, spi, held;
  wire [15:0] word, late;
  wire [31:0] product;
  SB_HFOSC fast_u (.CLKHFPU(1'b1), .CLKHFEN(1'b1), .CLKHF(fast));
  SB_LFOSC slow_u (.CLKLFPU(1'b1), .CLKLFEN(1'b1), .CLKLF(slow));
  SB_PLL40_2F_PAD #(.FEEDBACK_PATH("PHASE_AND_DELAY"), .PLLOUT_SELECT_PORTA("SHIFTREG_90deg"), .DIVF(3), .DIVQ(4))
      pll_u (.PACKAGEPIN(clock_i), .RESETB(1'b1), .PLLOUTCOREA(a), .PLLOUTCOREB(b));
  SB_SPRAM256KA ram_u (.CLOCK(fast), .ADDRESS({13'b0, held}), .DATAOUT(word));
  SB_RAM40_4KNR late_u (.RCLKN(slow), .RE(held), .RDATA(late));
  SB_MAC16 dsp_u (.CLK(slow), .A({15'b0, held}), .O(product));
  SB_LEDDA_IP pwm_u (.LEDDCLK(fast), .LEDDDEN(held), .PWMOUT0(pwm));
  SB_RGBA_DRV led_u (.CURREN(1'b1), .RGBLEDEN(1'b1), .RGB0PWM(pwm), .RGB0(led_o));
  SB_I2C #(.BUS_ADDR74("0b0001")) i2c_u (.SBCLKI(fast), .SBSTBI(held), .SBACKO(i2c));
  SB_SPI #(.BUS_ADDR74("0b0000")) spi_u (.SBCLKI(fast), .SBSTBI(held), .SBACKO(spi));
  SB_WARMBOOT boot_u (.BOOT(held), .S0(1'b0), .S1(1'b0));
  SB_IO #(.PIN_TYPE(6'b000011)) rx_u (.PACKAGE_PIN(rx_i), .LATCH_INPUT_VALUE(a), .D_IN_0(held));
  assign tx_o = ^{b, word[0], late[0], product[0], i2c, spi};
endmodule)",
                                             board, "set_io led_o 39\n");
    // Pin 9 is in this tile.
    const std::string message = refusal(pack(with_bit_flipped(text, ".io_tile 15 0", 15, 14)), board);
    for (const char* name : {"SB_HFOSC", "SB_LFOSC", "a PLL with two outputs", "not SIMPLE", "not GENCLK",
                             "SB_SPRAM256KA", "one inverted clock", "SB_MAC16", "SB_LEDDA_IP", "SB_RGBA_DRV", "SB_I2C",
                             "SB_SPI", "SB_WARMBOOT", "input latch", "padeb_test_0 beside an output"}) {
        CHECK_THAT(message, ContainsSubstring(name));
    }
}

TEST_CASE("other modes of the PLL, the pads and the RAMs are named", "[slow]") {
    const Board board = load_board("icestick");
    std::string text = with_bit_flipped(small_design(), ".io_tile 0 11", 8, 2);
    text = with_bit_flipped(text, ".ramt_tile 3 2", 5, 7);
    text = with_bit_flipped(text, ".io_tile 0 3", 4, 3);
    text = with_bit_flipped(text, ".io_tile 0 4", 2, 2);
    text = with_bit_flipped(text, ".io_tile 0 5", 0, 3);
    CHECK(
        refusal(pack(text), board) ==
        "the bitstream uses what is not modelled: a PLL in test mode, a PLL with a dynamic delay, a PLL with an output "
        "latch (iCEgate), a RAM cascade, an LVDS input");

    const auto with_plls = [](const Board& on, int count) {
        const std::string verilog = fmt::format(R"(
module top (input clock_i, rx_i, output tx_o);
  wire [{0}:0] clocks;
  genvar i;
  for (i = 0; i <= {0}; i = i + 1)
    SB_PLL40_CORE #(.FEEDBACK_PATH("SIMPLE"), .DIVF(63), .DIVQ(4), .FILTER_RANGE(1)) pll_u (
        .REFERENCECLK(clock_i), .RESETB(rx_i), .BYPASS(1'b0), .PLLOUTCORE(clocks[i]));
  assign tx_o = ^clocks;
endmodule)",
                                                count - 1);
        return refusal(pack(place_and_route(verilog, on)), on);
    };
    CHECK_THAT(with_plls(board, 1), ContainsSubstring("a PLL that can be reset"));
    CHECK_THAT(with_plls(load_board("hx8k-breakout"), 2), ContainsSubstring("a second PLL"));
}

TEST_CASE("bits that icebox_vlog overlooks are read", "[slow]") {
    const Board board = load_board("icestick");
    const std::string text = small_design();
    const auto flipped = [&](const std::string& heading, std::size_t row, std::size_t column) {
        return refusal(pack(with_bit_flipped(text, heading, row, column)), board);
    };
    CHECK_THAT(flipped(".ramb_tile", 1, 7), ContainsSubstring("powered down"));
    CHECK_THAT(flipped(".io_tile 0 11", 9, 3), ContainsSubstring("pin 9, whose input buffer is off"));
    CHECK_THAT(flipped(".logic_tile 12 16", 0, 7), ContainsSubstring("cannot explain: B0[7] of tile 12 16"));
    CHECK_THAT(flipped(".ramb_tile", 13, 2), ContainsSubstring("column buffer"));
    CHECK_THAT(flipped(".logic_tile 12 16", 2, 44), ContainsSubstring("gap in the carry chain"));
    const std::string one_switch = with_bit_flipped(text, ".logic_tile 6 16", 0, 46);
    CHECK_THAT(refusal(pack(with_bit_flipped(one_switch, ".logic_tile 6 16", 0, 2)), board),
               ContainsSubstring("two switches that drive"));
    CHECK_THAT(refusal(pack(text.substr(0, text.find(".extra_bit"))), board), ContainsSubstring("no source"));
    CHECK_THAT(refusal(pack(text, {"-n"}), board), ContainsSubstring("no contents"));
}

TEST_CASE("a bitstream must suit the board's pins and clock", "[slow]") {
    const Board icestick = load_board("icestick");
    const Bytes bitstream = pack(small_design());
    const auto with_pins = [&](const Pins& pins) {
        Board board = icestick;
        board.pins = pins;
        return board;
    };
    CHECK_THAT(refusal(bitstream, icestick), ContainsSubstring("FILTER_RANGE 4"));
    CHECK_THAT(refusal(bitstream, with_pins({"21", "7", "8"})), ContainsSubstring("reads pin 9, on which"));
    CHECK_THAT(refusal(bitstream, with_pins({"21", "8", "9"})),
               ContainsSubstring("drives pin 8, which the board drives"));
    CHECK_THAT(refusal(bitstream, with_pins({"9", "21", "8"})),
               ContainsSubstring("reference is not the board's clock"));
    CHECK(decompile(bitstream, with_pins({"21", "9", "7"}), {}).warnings ==
          std::vector<std::string>{"the bitstream never drives the board's tx (pin 7)"});
}

}  // namespace hilt::emulator
