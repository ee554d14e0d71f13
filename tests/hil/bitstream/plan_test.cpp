#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "tests/hil/bitstream/designs.hpp"
#include "tests/support/diagnoses.hpp"
#include "tests/support/workspace.hpp"

namespace hilt::testing {
namespace {

using Catch::Matchers::ContainsSubstring;

ImagePlan plan_for(const std::string& board, const DesignModule& design, std::optional<double> frequency = {}) {
    return plan_image(load_board(board), design, frequency);
}

TEST_CASE("the design's clock is the fastest one not above what was asked for") {
    CHECK(plan_for("icebreaker", accumulator(8), 12e6).divider == 4);
    CHECK(plan_for("icebreaker", accumulator(8), 11.9e6).frequency == 9.6e6);
    CHECK(plan_for("icebreaker", accumulator(8), 48e6 / 7).divider == 7);
    CHECK(plan_for("icebreaker", accumulator(8), 1e3).divider == 48000);
    for (const double frequency : {12.1e6, 100.0, 0.0}) {
        const Error error = error_from([&] { plan_for("icebreaker", accumulator(8), frequency); });
        CHECK(error.status() == ExitStatus::bad_input);
        CHECK_THAT(error.diagnostic().hint, ContainsSubstring("733Hz and 12MHz"));
    }
}

TEST_CASE("a wide design gets a slower clock, unless one was asked for") {
    const ImagePlan plan = plan_for("icestick", accumulator(256));
    CHECK(plan.frequency < 12e6);
    const std::string hint = error_from([] { plan_for("icestick", accumulator(256), 12e6); }).diagnostic().hint;
    const double advised = std::stod(hint.substr(hint.find_first_of("0123456789"))) * 1e6;
    CHECK(plan_for("icestick", accumulator(256), advised).divider == plan.divider);
}

TEST_CASE("the link's buffers make room for the design's memories") {
    CHECK(plan_for("icebreaker", accumulator(32)).buffer_bytes == 4096);
    CHECK(plan_for("icebreaker", memory(16)).buffer_bytes < 4096);
    const Error error = error_from([] { plan_for("icestick", memory(16)); });
    CHECK(error.status() == ExitStatus::bad_input);
    CHECK_THAT(error.what(), ContainsSubstring("needs 16 block RAMs") && Diagnoses("[does-not-fit] has 16"));
}

TEST_CASE("a FIFO link takes two more block RAMs, and only its own gateware") {
    Board board = load_board(ft232h_board_file().string());
    Board uart = load_board("hx8k-breakout");
    uart.link_hz = board.link_hz;
    const auto least_rams = [](Board smaller) {
        for (smaller.fpga.block_rams = 4;; ++smaller.fpga.block_rams) {
            try {
                plan_image(smaller, accumulator(8), {});
                return smaller.fpga.block_rams;
            } catch (const Error& error) {
                REQUIRE_THAT(error.what(), ContainsSubstring("does not fit"));
            }
        }
    };
    CHECK(least_rams(board) == least_rams(uart) + 2);

    const ImagePlan fifo = plan_image(board, accumulator(8), {});
    const ImagePlan serial = plan_image(uart, accumulator(8), {});
    CHECK(fifo.id != serial.id);
    CHECK_FALSE(text_of(fifo, "hilt_fifo_queue.v").empty());
    CHECK(text_of(fifo, "hilt_uart.v").empty());
    CHECK(text_of(fifo, "hilt_fx2_fifo.v").empty());
    CHECK(text_of(serial, "hilt_fifo_queue.v").empty());
    CHECK(text_of(serial, "hilt_ft245_fifo.v").empty());
}

TEST_CASE("an FT245 link is exported for the other families, with every pin and the chip's times") {
    const auto with_fifo = [](const std::string& name) {
        const Board own = load_board(ft232h_board_file().string());
        Board board = load_board(name);
        board.usb = own.usb;
        board.pins = own.pins;
        return plan_image(board, accumulator(8), {});
    };
    const ImagePlan arty = with_fifo("arty-a7");
    const ImagePlan ulx3s = with_fifo("ulx3s");
    for (const auto& [port, pin] : arty.board.pins.fifo) {
        CHECK_THAT(text_of(arty, "hilt.xdc"), ContainsSubstring("PACKAGE_PIN " + pin) && ContainsSubstring(port));
        CHECK_THAT(text_of(ulx3s, "hilt.lpf"), ContainsSubstring(fmt::format(R"("{}" SITE "{}")", port, pin)));
    }
    CHECK_THAT(text_of(arty, "hilt.xdc"), ContainsSubstring("LVCMOS33 SLEW FAST PULLUP true} [get_ports { wr_o }]"));
    CHECK_THAT(text_of(ulx3s, "hilt.lpf"), ContainsSubstring(R"("wr_o" IO_TYPE=LVCMOS33 SLEWRATE=FAST PULLMODE=UP;)"));
    CHECK_THAT(text_of(arty, "hilt.xdc"), ContainsSubstring("set_input_delay") && !ContainsSubstring("rx_i"));
    CHECK_THAT(text_of(arty, "hilt_top.v"), ContainsSubstring("BUFG bus_buffer_u") && !ContainsSubstring("SB_IO"));
    CHECK_THAT(text_of(ulx3s, "hilt_top.v"), ContainsSubstring("DCCA bus_buffer_u") && !ContainsSubstring("SB_IO"));
}

TEST_CASE("the rest bit of a plain clock costs no byte of a vector, and no speed") {
    for (const std::size_t width : {8, 31, 32, 64, 128}) {
        CAPTURE(width);
        DesignModule resting = design_of(width + 1, width, 0, "");
        resting.clocks.front().rest = width;
        const ImagePlan plan = plan_for("icestick", resting);
        CHECK(plan.mark == (width % 8 == 0 ? Mark::rest : Mark::none));
        CHECK(plan.divider == plan_for("icestick", design_of(width, width, 0, "")).divider);
    }
}

TEST_CASE("the id follows the design, the board and the parameters") {
    const ImagePlan plan = plan_for("icestick", accumulator(8));
    CHECK_THAT(text_of(plan, "hilt_top.v"), ContainsSubstring(fmt::format("64'h{:016x}", plan.id)));
    CHECK(plan_for("icestick", accumulator(8)).id == plan.id);
    CHECK(plan_for("icestick", accumulator(8), 6e6).id != plan.id);
    CHECK(plan_for("icebreaker", accumulator(8)).id != plan.id);
    DesignModule changed = accumulator(8);
    changed.idle_inputs.flip(0);
    CHECK(plan_for("icestick", changed).id != plan.id);
    changed = accumulator(8);
    changed.verilog[changed.verilog.find('+')] = '-';
    CHECK(plan_for("icestick", changed).id != plan.id);
}

TEST_CASE("other families are exported with their constraints and a script") {
    const Workspace workspace;
    const ImagePlan arty = plan_for("arty-a7", accumulator(8), 6e6);
    const Error error = error_from([&] { build_image(arty); });
    CHECK(error.status() == ExitStatus::bad_input);
    CHECK_THAT(error.diagnostic().hint, ContainsSubstring("hilt board build") && ContainsSubstring("--bitstream"));

    const std::vector<fs::path> written = export_image(arty, workspace.path() / "arty");
    CHECK(std::cmp_equal(written.size(), std::ranges::distance(fs::directory_iterator(workspace.path() / "arty"))));
    CHECK_THAT(workspace.read("arty/hilt.xdc"),
               ContainsSubstring("-edges { 15 17 31 }") && ContainsSubstring("set_multicycle_path 7 -setup"));
    CHECK_THAT(workspace.read("arty/build.tcl"),
               ContainsSubstring("-part xc7a35tcsg324-1") && ContainsSubstring("hilt_harness.v"));

    export_image(plan_for("ulx3s", accumulator(8)), workspace.path() / "ulx3s");
    CHECK_THAT(workspace.read("ulx3s/hilt.lpf"), ContainsSubstring(R"(FREQUENCY NET "link_clk" 60 MHZ)"));
    CHECK_THAT(workspace.read("ulx3s/hilt_top.v"), ContainsSubstring("CLOCKS_PER_BIT(20)"));
    CHECK((fs::status(workspace.path() / "ulx3s/build.sh").permissions() & fs::perms::owner_exec) != fs::perms::none);
}

}  // namespace
}  // namespace hilt::testing
