#include "hil/bitstream/board.hpp"

#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "hil/bitstream/pll.hpp"
#include "tests/hil/bitstream/designs.hpp"
#include "tests/support/diagnoses.hpp"
#include "tests/support/workspace.hpp"

namespace hilt::testing {
namespace {

using Catch::Matchers::ContainsSubstring;

std::string icestick_with(const std::string& old_text, const std::string& new_text) {
    std::string text = read_file(source_folder() / "firmware/boards/icestick.toml");
    return text.replace(text.find(old_text), old_text.size(), new_text);
}

TEST_CASE("every built-in board passes one check") {
    const std::vector<Board> boards = built_in_boards();
    CHECK(boards.size() >= 5);
    for (const Board& board : boards) {
        CAPTURE(board.name);
        CHECK(load_board(board.name).title == board.title);
        CHECK_THAT(udev_rule(), ContainsSubstring(fmt::format("{:04x}", board.usb.product)));
        CHECK_THAT(read_file(source_folder() / "docs/boards/board-files.md"),
                   ContainsSubstring("`" + board.name + "`"));

        const PllSettings pll = find_pll_settings(board.fpga.family, board.clock_hz, board.link_hz).value();
        CHECK(board.clock_hz / pll.reference * pll.feedback / pll.output == board.link_hz);

        const ImagePlan plan = plan_image(board, accumulator(16), std::nullopt);
        CHECK(plan.frequency == 12e6);
        const Workspace workspace;
        std::string everything;
        for (const fs::path& path : export_image(plan, workspace.path())) everything += read_file(path);
        CHECK_THAT(everything, ContainsSubstring(board.fpga.device) && ContainsSubstring(board.fpga.package));
        const std::string& constraints = plan.files.back().text;
        for (const std::string& pin : {board.pins.clock, board.pins.rx, board.pins.tx}) {
            CHECK_THAT(constraints, ContainsSubstring(pin));
        }
        for (const auto& [port, pin] : board.pins.fifo)
            CHECK_THAT(constraints, ContainsSubstring(fmt::format("{} {}", port, pin)));
    }
}

TEST_CASE("a user's own board is one file") {
    const Workspace workspace;
    const Board board = load_board(workspace.write("mine.toml", icestick_with(R"(rx = "9")", "rx = 44")).string());
    CHECK(board.name == "mine");
    CHECK(board.is_ice40());
    CHECK(board.pins.rx == "44");
    CHECK(board.clock_hz == 12e6);
    CHECK(board.usb.channel == 1);
    CHECK_FALSE(board.programs_sram);
}

TEST_CASE("an unknown board gets the names of the known ones") {
    CHECK_THAT(error_from([] { load_board("icestik"); }).diagnostic().hint, ContainsSubstring("icestick"));
    CHECK_THAT(error_from([] { load_board("absent.toml"); }).what(), ContainsSubstring("absent.toml"));
}

TEST_CASE("a bad description gets a place and a hint") {
    struct Case {
        std::string old_text;
        std::string new_text;
        std::size_t line;
        std::string says;
    };
    const Case bad = GENERATE(values<Case>({
        {R"("ice40")", "ice40", 5, "[bad-toml] quotes"},
        {R"("ice40")", R"("gowin")", 5, "ice40, ecp5, xilinx7"},
        {R"("hx1k")", R"("hx2k")", 6, "up5k"},
        {"package =", "pakage =", 7, "[unknown-key] family, device, package"},
        {R"("tq144")", R"("tq144; reboot")", 7, "one word"},
        {"block_rams = 16", "", 4, "[missing-key] block_rams = 30"},
        {"block_rams = 16", "block_rams = -1", 8, "[bad-value] 'block_rams'"},
        {"oscillator_mhz = 12", "oscillator_mhz = nan", 11, "[bad-value] from 10"},
        {"link_mhz = 48", "link_mhz = 50", 12, "[bad-frequency] 50.25"},
        {R"(rx = "9")", R"(rx = "9\nset_io x 1")", 16, "one word"},
        {R"(tx = "8")", R"(tx = "9")", 17, "[pin-used-twice]"},
        {"0x6010", R"("6010")", 21, "product = 0x6010"},
        {"12_000_000", "11_000_000", 23, "[bad-baud-rate] 4.36"},
        {R"(["--board", "ice40_generic"])", R"("--board ice40_generic")", 28, "[bad-value] list"},
    }));
    CAPTURE(bad.new_text);
    const Workspace workspace;
    const std::string path = workspace.write("bad.toml", icestick_with(bad.old_text, bad.new_text)).string();
    const Error error = error_from([&] { load_board(path); });
    CHECK(error.status() == ExitStatus::bad_input);
    CHECK(error.diagnostic().place.file == path);
    CHECK(error.diagnostic().place.line == bad.line);
    CHECK_FALSE(error.diagnostic().hint.empty());
    CHECK_THAT(error.what(), Diagnoses(bad.says));
}

TEST_CASE("a board with a FIFO link has that link's pins") {
    const Board glasgow = load_board("glasgow");
    CHECK(glasgow.usb.kind == LinkKind::fx2);
    CHECK(glasgow.programs_sram);
    CHECK(glasgow.pins.clock == "K6");
    CHECK(glasgow.pins.fifo.size() == 17);
    CHECK(glasgow.pins.fifo.at("data_io[3]") == "K10");
    CHECK(glasgow.pins.fifo.at("fifoadr_o[1]") == "L2");

    const Workspace workspace;
    const Board own = load_board(ft232h_board_file().string());
    CHECK(own.usb.kind == LinkKind::ft245);
    CHECK(own.usb.channel == 0);
    CHECK(own.pins.fifo.size() == 15);
    CHECK(own.pins.fifo.at("clkout_i") == "H16");
    CHECK_FALSE(own.loader_is_separate);
    const std::string separate = read_file(ft232h_board_file()) + "separate = true\n";
    CHECK(load_board(workspace.write("separate.toml", separate).string()).loader_is_separate);

    CHECK(load_board("icestick").usb.kind == LinkKind::uart);
    const std::string named = icestick_with("[usb]", "[usb]\nlink = \"UART\"");
    CHECK(load_board(workspace.write("named.toml", named).string()).usb.baud == 12'000'000);
}

TEST_CASE("a key that does not fit the link is refused at its place") {
    struct Case {
        std::string file;
        std::string old_text;
        std::string new_text;  ///< The error is on the line where this ends.
        std::string says;
    };
    const std::string fx2 = "firmware/boards/glasgow.toml";
    const std::string ft245 = "examples/boards/ft232h-fifo.toml";
    const std::string uart = "firmware/boards/icestick.toml";
    const Case bad = GENERATE_REF(values<Case>({
        {fx2, R"("fx2")", R"("fx3")", "[bad-value] uart, ft245, fx2"},
        {fx2, R"("fx2")", "2", "[bad-value] uart, ft245, fx2"},
        {fx2, "[usb]", "[usb]\nbaud = 9600", R"([unknown-key] [usb] | "fx2" | "baud")"},
        {fx2, "[pins]", "[pins]\nrx = 9", R"([unknown-key] [pins] | "fx2" | "rx")"},
        {fx2, "[pins]", "[pins]\nclock_is_pll_pad = true", "[unknown-key]"},
        {fx2, "0x9db1", "0x9db1\n[loader]", "[unfit-link] [loader]"},
        {fx2, R"("ice40")", R"("ecp5")", "[unfit-link] iCE40"},
        {fx2, "oscillator_mhz = 48", "oscillator_mhz = 12", "[unfit-link] IFCLK"},
        {fx2, R"(, "K7"])", "]", "[bad-value] 8 pins"},
        {fx2, R"(["K3", "L2"])", R"("K3")", "[bad-value] 2 pins"},
        {fx2, R"("K7"])", "\n\"K 7\"]", "one word"},
        {fx2, R"("K7"])", "\n\"H7\"]", "[pin-used-twice] H7"},
        {fx2, R"("L1")", R"("K6")", "[pin-used-twice] 'clock'"},
        {ft245, "[usb]", "[usb]\nchannel = \"B\"", R"([unknown-key] [usb] | "ft245" | "channel")"},
        {ft245, R"("hx8k")", R"("up5k")", "[unfit-link] ft245"},
        {ft245, "siwu =", "pktend =", "its keys are clock, clkout, data, rxf, txe, oe, rd, wr, siwu"},
        {ft245, R"("H16")", R"("J3")", "[pin-used-twice]"},
        {ft245, "\n[loader]", "\n[loader]\nseparate = 1", "[bad-value] 'separate'"},
        {uart, "[pins]", "[pins]\nrxf = 3", "[unknown-key]"},
    }));
    CAPTURE(bad.file, bad.new_text);
    std::string text = read_file(source_folder() / bad.file);
    const std::size_t at = text.find(bad.old_text);
    text.replace(at, bad.old_text.size(), bad.new_text);
    const Workspace workspace;
    const Error error = error_from([&] { load_board(workspace.write("bad.toml", text).string()); });
    CHECK(error.status() == ExitStatus::bad_input);
    CHECK(std::cmp_equal(error.diagnostic().place.line,
                         std::ranges::count(text.substr(0, at + bad.new_text.size()), '\n') + 1));
    CHECK_THAT(error.what(), Diagnoses(bad.says));
}

}  // namespace
}  // namespace hilt::testing
