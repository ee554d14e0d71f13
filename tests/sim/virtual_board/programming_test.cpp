// The real openFPGALoader against the emulated chip.

#include <algorithm>

#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>

#include "hil/core/tools.hpp"
#include "tests/sim/virtual_board/stand_in/stand_in.hpp"
#include "tests/support/workspace.hpp"

namespace hilt::emulator {

TEST_CASE("openFPGALoader's bytes reach the FPGA intact, whatever strikes the link") {
    const bool to_flash = GENERATE(true, false);
    const testing::Workspace workspace;
    Bytes bitstream = testing::noise(32'220);
    bitstream[0] = 0xff;
    const fs::path file = workspace.write("image.bin", std::string(bitstream.begin(), bitstream.end()));

    const auto loader = [=](const Bytes& given, const auto&...) {
        return std::ranges::mismatch(bitstream, given).in1 == bitstream.end() ? testing::complementing_logic()
                                                                              : nullptr;
    };
    // Old content shows whether the flash is erased before it is written.
    const auto board = std::make_shared<VirtualBoard>(BoardOptions{
        .loader = loader, .faults = parse_faults({"corrupt:1", "unplug:0"}), .flash = Bytes(40'000, 0x55)});
    Testbed testbed;
    testbed.plug_in(board);

    const ProcessResult result = run_process(
        testing::on_testbed(testbed, {tool_path(Tool::loader), "-b", "ice40_generic", to_flash ? "-f" : "-m", file}));
    CAPTURE(to_flash, result.output);
    CHECK(result.ok());
    CHECK(result.output.find("FAIL") == std::string::npos);
    CHECK(board->configured());
    CHECK(board->statistics().configurations == 1);
    CHECK((board->statistics().flash_erases > 0) == to_flash);
}

}  // namespace hilt::emulator
