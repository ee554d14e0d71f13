#include <algorithm>

#include "host/frontend/load.hpp"
#include "host/run/targets/board_image.hpp"
#include "tests/boards/board_user.hpp"
#include "tests/sim/bitstream_level/flow.hpp"
#include "tests/support/diagnoses.hpp"

namespace hilt::testing {
namespace {

Words at_bitstream_level(const Words& options, const Words& command) {
    return Words{"virtual-board", "--board", "icestick", "--bitstream-level"} + options + Words{"--"} + command;
}

/// Inverts the LUT before a flip-flop on the design's clock, which no flip-flop of the harness has.
std::string with_design_altered(std::string text, const Json& placed) {
    const Json& top = placed.at("modules").front();
    const Json& clock = top.at("netnames").at("design_clk").at("bits");
    const auto cell = std::ranges::find_if(top.at("cells"), [&](const Json& candidate) {
        return candidate.at("type") == "ICESTORM_LC" && candidate.at("connections").at("CLK") == clock;
    });
    REQUIRE(cell != top.at("cells").end());

    // The place reads X5/Y12/lc3. That cell has rows 6 and 7 of its tile, and its LUT eight columns of each.
    const std::string place = cell->at("attributes").at("NEXTPNR_BEL");
    const std::size_t y = place.find("/Y");
    const std::string heading =
        ".logic_tile " + place.substr(1, y - 1) + " " + place.substr(y + 2, place.rfind('/') - y - 2) + "\n";
    constexpr std::size_t line = 55;
    REQUIRE(text.find(heading) != std::string::npos);
    const std::size_t first = text.find(heading) + heading.size() + 2 * line * (place.back() - '0') + 36;
    for (std::size_t i = 0; i < 16; ++i) {
        char& bit = text[first + i / 8 * line + i % 8];
        bit = bit == '0' ? '1' : '0';
    }
    return text;
}

}  // namespace

TEST_CASE("the demo passes as a bitstream built from exported sources, and fails with a LUT of the design altered",
          "[slow]") {
    const User user;
    const Words project{"--project", source_folder() / "examples/interlock/hilt.toml", "--board", "icestick"};
    const fs::path folder = user.path() / "exported";
    const Design design = load_design({.files = {source_folder() / "examples/interlock/interlock.sv"}});
    export_image(plan_board_image(design, load_board("icestick"), {}).plan, folder);
    must_run(Tool::yosys, {"-q", "-s", "synth.ys"}, folder);
    must_run(Tool::nextpnr,
             {"-q", "--hx1k", "--package", "tq144", "--json", "netlist.json", "--pcf", "hilt.pcf", "--seed", "99",
              "--asc", "placed.asc", "--write", "placed.json"},
             folder);

    const auto run = [&](const std::string& text, int status) {
        const Bytes bytes = pack(text);
        user.write("image.bin", std::string(bytes.begin(), bytes.end()));
        const Words command{hilt_program(), "mcdc",      "--target", "board",
                            "--bitstream",  "image.bin", "--out",    "hilt-out"};
        return user.type(at_bitstream_level({}, command + project), status);
    };
    const std::string text = read_file(folder / "placed.asc");
    CHECK_THAT(run(text, 0), ContainsSubstring("PASSED") && ContainsSubstring("virtual icestick BITSTREAM1"));
    CHECK(user.report()["board"]["serial"] == "BITSTREAM1");
    CHECK_THAT(run(with_design_altered(text, Json::parse(read_file(folder / "placed.json"))), 1),
               ContainsSubstring("FAILED"));
}

TEST_CASE("a damaged bitstream leaves CDONE low, with the reason", "[slow]") {
    const User user;
    user.write("image.bin", "\x7e\xaa\x99\x7e\x01\x05\x22\x12\x34\x01\x06");
    const Words command{hilt_program(), "board", "selftest", "--board", "icestick", "--bitstream", "image.bin"};
    CHECK_THAT(user.type(at_bitstream_level({}, command), 3),
               ContainsSubstring("CDONE stays low") && ContainsSubstring("fails its CRC check"));
}

TEST_CASE("what needs the design's insides is refused or absent at bitstream level") {
    const User user;
    CHECK_THAT(user.type(at_bitstream_level({"--fault", "flip-output:3"}, {"true"}), 2), Diagnoses("[bad-fault]"));
    CHECK_THAT(user.type(at_bitstream_level({"--bitstream-level=no"}, {"true"}), 2),
               Diagnoses("[bad-usage] --bitstream-level"));

    const ProcessResult result =
        run_process({Words{hilt_program()} + at_bitstream_level({"--fault", "drop:0.1"}, {"true"}),
                     user.path(),
                     {{"HILT_VIRTUAL_STATS", "stats.json"}}});
    REQUIRE(result.ok());
    const Json statistics = Json::parse(user.read("stats.json"));
    CHECK(statistics.at("design_steps").is_null());
    CHECK(statistics.at("stepping_seconds").is_null());
}

}  // namespace hilt::testing
