// The real driver and libusb, and the real openFPGALoader, against an emulated chip that is a synchronous FIFO.

#include <algorithm>

#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>

#include "hil/core/tools.hpp"
#include "tests/sim/virtual_board/stand_in/fifo_stand_in.hpp"
#include "tests/sim/virtual_board/stand_in/stand_in.hpp"
#include "tests/support/diagnoses.hpp"
#include "tests/support/workspace.hpp"

namespace hilt {
namespace {

using emulator::Testbed;
using testing::complementing_fifo_board;

ProcessResult fifo_client(const Testbed& testbed, std::uint16_t product, std::vector<std::string> words) {
    words.insert(words.begin(), {HILT_USB_CLIENT, "fifo", std::to_string(product)});
    return run_process(testing::on_testbed(testbed, words));
}

}  // namespace

TEST_CASE("data crosses a FIFO both ways, also after a run that was killed with the buffers full") {
    const std::uint16_t product = GENERATE(0x6014, 0x6010);
    Testbed testbed;
    const auto board = complementing_fifo_board(product);
    testbed.plug_in(board);
    CHECK(fifo_client(testbed, product, {"echo", "0", "200000"}).output == "intact\n");
    CHECK(board->statistics().wires.to_board == 200'000);
    CHECK_FALSE(fifo_client(testbed, product, {"die", "1000000"}).ok());
    CHECK(board->statistics().wires.to_board > 200'000);
    CHECK(fifo_client(testbed, product, {"echo", "0", "20000"}).output == "intact\n");
    CHECK(board->statistics().overruns == 0);
}

TEST_CASE("a chip that its EEPROM makes a UART is not taken for a FIFO") {
    Testbed testbed;
    testbed.plug_in(testing::complementing_board());
    const ProcessResult result = fifo_client(testbed, 0x6010, {"echo", "0", "1"});
    CHECK(result.exit_code == 3);
    CHECK_THAT(result.output, testing::Diagnoses("[bad-eeprom] to UART"));
}

TEST_CASE("a FIFO link reports an unplug, and closes after a stall") {
    Testbed testbed;
    testbed.plug_in(complementing_fifo_board(0x6014, {"unplug:3000"}));
    CHECK_THAT(fifo_client(testbed, 0x6014, {"echo", "0", "50000"}).output, testing::Diagnoses("[unplugged]"));
    const auto stalling = complementing_fifo_board(0x6014, {"stall:100"});
    testbed.plug_in(stalling);
    for (int run = 0; run < 2; ++run) CHECK(fifo_client(testbed, 0x6014, {"flood", "100000"}).ok());
    CHECK(stalling->statistics().wires.to_board <= 100);
}

TEST_CASE("openFPGALoader programs a FIFO board between two runs") {
    const auto [product, cable, memory] = GENERATE(table<std::uint16_t, std::string, std::string>(
        {{0x6014, "ft232", "--write-sram"}, {0x6014, "ft232", "--write-flash"}, {0x6010, "ft2232_b", "--write-sram"}}));
    const testing::Workspace workspace;
    Bytes bitstream = testing::noise(5000);
    bitstream[0] = 0xff;
    const fs::path file = workspace.write("image.bin", std::string(bitstream.begin(), bitstream.end()));
    const auto loader = [=](const Bytes& given, const auto&...) {
        const bool intact = std::ranges::mismatch(bitstream, given).in1 == bitstream.end();
        return intact ? testing::complementing_fifo_logic() : nullptr;
    };
    const auto board = std::make_shared<emulator::VirtualBoard>(
        emulator::BoardOptions{.loader = loader, .usb = testing::fifo_link(product)});
    Testbed testbed;
    testbed.plug_in(board);

    // No FPGA takes these bytes, and the MPSSE must not find them.
    CHECK(fifo_client(testbed, product, {"flood", "10000"}).ok());
    const ProcessResult result = run_process(
        testing::on_testbed(testbed, {tool_path(Tool::loader), "-b", "ice40_generic", "-c", cable, memory, file}));
    CAPTURE(cable, memory, result.output);
    REQUIRE(board->configured());
    CHECK(fifo_client(testbed, product, {"echo", "0", "5000"}).output == "intact\n");
    CHECK(board->statistics().configurations == 1);
}

}  // namespace hilt
