// What a board needs so as to harm nothing, as other tools read it from hilt's output.

#include <regex>
#include <sstream>

#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <fmt/format.h>

#include "hil/core/tools.hpp"
#include "tests/hil/bitstream/designs.hpp"
#include "tests/support/diagnoses.hpp"
#include "tests/support/workspace.hpp"

namespace hilt::testing {
namespace {

using Catch::Matchers::ContainsSubstring;

/// As Glasgow's rev_c.py has them: the enables of ports A and B, and of the sync pin.
const std::vector<std::string> shifter_pins{"C7",  "C8",  "D7",  "A7",  "B8",  "A8",  "B9",  "A9", "F9",
                                            "G11", "G10", "H11", "H10", "J11", "J10", "K11", "B4"};

std::string output_of(const Command& command) {
    const ProcessResult result = run_process(command);
    INFO(result.output);
    REQUIRE(result.ok());
    return result.output;
}

/// Checks with Yosys that the port which the constraints put on each pin is at this level. `placing` finds that port.
void check_levels(const std::string& board, const std::string& placing, const std::vector<std::string>& pins,
                  int level) {
    const Workspace work;
    const ImagePlan plan = plan_image(load_board(board), accumulator(8), {});
    export_image(plan, work.path());
    std::string script = "read_verilog hilt_top.v; proc; delete t:*; sat -verify";
    for (const std::string& pin : pins) {
        CAPTURE(pin);
        std::smatch port;
        REQUIRE(std::regex_search(plan.files.back().text, port, std::regex(fmt::format(fmt::runtime(placing), pin))));
        script += fmt::format(" -prove {} {}", port.str(1), level);
    }
    CHECK_THAT(output_of(tool_command(Tool::yosys, {"-p", script}, work.path())), ContainsSubstring("SUCCESS"));
}

/// A copy of a built-in board's file without the lines that begin with these keys.
std::string copy_without(const Workspace& work, const std::string& board, const std::string& keys) {
    const std::string text = read_file(source_folder() / "firmware/boards" / (board + ".toml"));
    return work.write("copy.toml", std::regex_replace(text, std::regex("\n(" + keys + ") =.*"), ""));
}

TEST_CASE("a Glasgow's level shifters are held low and a ULX3S's ESP32 high, also by files that do not say so") {
    const Workspace work;
    check_levels("glasgow", R"((\w+) {}\n)", shifter_pins, 0);
    check_levels(copy_without(work, "glasgow", "low|floating"), R"((\w+) {}\n)", shifter_pins, 0);
    check_levels("ulx3s", R"re("(\w+)" SITE "{}")re", {"L2"}, 1);
    check_levels("ulx3s-v3.1", R"re("(\w+)" SITE "{}")re", {"F1"}, 1);
    check_levels(copy_without(work, "ulx3s", "high|names"), R"re("(\w+)" SITE "{}")re", {"L2"}, 1);
    CHECK(load_board(copy_without(work, "icestick", "names")).usb.names == load_board("icestick").usb.names);
}

TEST_CASE("a file's own held pins replace the known board's, and no pin has two uses") {
    const Workspace work;
    const auto with_high = [&](const std::string& pins) {
        const std::string text = read_file(source_folder() / "firmware/boards/ulx3s.toml");
        return load_board(work.write("own.toml", std::regex_replace(text, std::regex(R"(\["L2"\])"), pins)));
    };
    CHECK(with_high("[]").pins.high.empty());
    CHECK(with_high(R"(["F1"])").pins.high == std::vector<std::string>{"F1"});
    CHECK_THAT(error_from([&] { with_high(R"(["G2"])"); }).what(), Diagnoses("[pin-used-twice] G2"));
    CHECK_THAT(error_from([&] { with_high(R"("L2")"); }).what(), Diagnoses("[bad-value] list of pins"));
    CHECK_THAT(error_from([&] { with_high(R"(["L2; x"])"); }).what(), Diagnoses("[bad-pins]"));
}

TEST_CASE("a Glasgow's bitstream drives the level shifters' pins, and pulls up neither shared pin", "[slow]") {
    const Workspace work;
    const Image image = build_image(plan_image(load_board("glasgow"), accumulator(64), {}));
    output_of(tool_command(Tool::icepack, {"-u", image.bitstream, "image.asc"}, work.path()));
    const std::string pads =
        output_of({{"/usr/bin/env", "python3", "-B", "-c", R"(
import sys
sys.path += sys.argv[1:]
from configuration import Configuration
bits = Configuration("image.asc")
for pin, *cell in bits.chip.pinloc_db("bg121"):
    print(f"[{pin}]", "driven" if bits.drives_pad(cell) else "pulled" if bits.has_pull_up(tuple(cell)) else "floating")
)",
                    source_folder() / "sim/virtual_board/bitstream/icestorm",
                    fs::canonical(tool_path(Tool::icepack).parent_path() / "icebox_vlog").parent_path()},
                   work.path()});
    for (const std::string& pin : shifter_pins) CHECK_THAT(pads, ContainsSubstring("[" + pin + "] driven"));
    CHECK_THAT(pads, ContainsSubstring("[A6] floating") && ContainsSubstring("[B5] floating"));
    CHECK_THAT(pads, ContainsSubstring("[A1] pulled"));
}

TEST_CASE("the udev rule lets the user at the console open each board, even if the lines with a group are dropped") {
    std::string kept;
    std::string dropped;
    std::istringstream lines(udev_rule());
    for (std::string line; std::getline(lines, line);)
        (line.find("GROUP=") == std::string::npos ? kept : dropped) += line + "\n";
    for (const Board& board : built_in_boards()) {
        CAPTURE(board.name);
        const std::string device = fmt::format("\nSUBSYSTEM.*{:04x}.*{:04x}.*", board.usb.vendor, board.usb.product);
        CHECK(std::regex_search(kept, std::regex(device + R"(TAG\+="uaccess")")));
        CHECK(std::regex_search("\n" + dropped, std::regex(device + R"(GROUP="plugdev")")));
    }
}

}  // namespace
}  // namespace hilt::testing
