// Place and route is slow, so each design here has several of the traits that a build must cope with.

#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "tests/hil/bitstream/designs.hpp"
#include "tests/support/diagnoses.hpp"
#include "tests/support/workspace.hpp"

namespace hilt::testing {
namespace {

using Catch::Matchers::ContainsSubstring;

Image build_for(const std::string& board, const DesignModule& design) {
    const ImagePlan plan = plan_image(load_board(board), design, std::nullopt);
    Image image = build_image(plan);
    CHECK(image.link_fmax >= plan.board.link_hz);
    CHECK(image.design_fmax >= plan.frequency);
    CHECK(image.block_rams_available == plan.board.fpga.block_rams);
    return image;
}

TEST_CASE("a 16-in, 16-out design leaves 400 logic cells of the iCEstick free", "[slow]") {
    const Image image = build_for("icestick", accumulator(16));
    CHECK(image.logic_cells_available == 1280);
    CHECK(image.logic_cells + 400 <= image.logic_cells_available);
    CHECK(image.warnings.empty());

    const std::string bitstream = read_file(image.bitstream);
    std::vector<std::uint8_t> flash(bitstream.begin(), bitstream.end());
    flash.resize(flash.size() + 100, 0xff);
    const std::optional<BuiltImage> found = find_built_image(flash);
    REQUIRE(found);
    CHECK(found->folder == image.bitstream.parent_path());
    CHECK(found->input_width == 16);
    CHECK(found->output_width == 16);
    for (const std::string& name : found->verilog) CHECK(fs::exists(found->folder / name));
    CHECK_FALSE(find_built_image(std::span(flash).first(bitstream.size() - 1)));
    flash[bitstream.size() / 2] ^= 1U;
    CHECK_FALSE(find_built_image(flash));
}

TEST_CASE("a 64-in, 64-out design meets timing on the Glasgow, with its bus at 48 MHz and its link at 96", "[slow]") {
    const Image image = build_for("glasgow", accumulator(64));
    CHECK(image.bus_fmax >= 48e6);
    CHECK(image.link_fmax >= 96e6);
    CHECK(image.warnings.empty());
    const std::string bitstream = read_file(image.bitstream);
    const auto found = find_built_image(std::vector<std::uint8_t>(bitstream.begin(), bitstream.end()));
    REQUIRE(found);
    CHECK(found->link == LinkKind::fx2);
}

TEST_CASE("a FIFO's clock on an ordinary pin is refused by name", "[slow]") {
    Board board = load_board(ft232h_board_file().string());
    board.pins.fifo.at("clkout_i") = "N16";
    const Error error = error_from([&] { build_image(plan_image(board, accumulator(1), std::nullopt)); });
    CHECK(error.status() == ExitStatus::bad_input);
    CHECK_THAT(error.what(), Diagnoses("[bad-clock-pin] N16") && ContainsSubstring("GBIN"));
}

TEST_CASE("a design with a memory, an asynchronous reset, and probes but no outputs builds for the iCEBreaker",
          "[slow]") {
    const Image image = build_for("icebreaker", design_of(22, 0, 16, R"(
        reg [7:0] bytes [0:4095];
        reg [7:0] read = 0, count = 0;
        always @(posedge clock_i)
          if (inputs_i[20]) bytes[inputs_i[19:8]] <= inputs_i[7:0];
          else read <= bytes[inputs_i[19:8]];
        always @(posedge clock_i or posedge inputs_i[21])
          if (inputs_i[21]) count <= 0;
          else count <= count + 1;
        assign probes_o = {read, count};)"));
    CHECK(image.block_rams > 8);
}

TEST_CASE("a design with latches and no clock builds for the HX8K breakout, with a warning", "[slow]") {
    // A user's design is a module below hilt_design. Yosys gives the second of these latches an asynchronous reset.
    DesignModule design = design_of(3, 2, 0, "netlist netlist_u (inputs_i, outputs_o);");
    design.verilog += R"(
        module netlist (input [2:0] given, output reg [1:0] held = 2'b10);
          always @* if (!given[2]) held[0] = given[0];
          always @* if (given[0]) held[1] = 1'b0; else if (given[2]) held[1] = given[1];
        endmodule)";
    const Image image = build_for("hx8k-breakout", design);
    REQUIRE(image.warnings.size() == 1);
    CHECK_THAT(image.warnings[0].message, ContainsSubstring("2 latch bits"));
}

TEST_CASE("a design without inputs that is too slow is told a frequency that does", "[slow]") {
    const DesignModule slow = design_of(0, 12, 0, R"(
        reg [11:0] state = 1, next;
        integer i;
        always @* begin
          next = state;
          for (i = 0; i < 14; i = i + 1) next = {next[4:0], next[11:5]} + state;
        end
        always @(posedge clock_i) state <= next;
        assign outputs_o = state;)");
    const Board board = load_board("icebreaker");
    const Error error = error_from([&] { build_image(plan_image(board, slow, std::nullopt)); });
    CHECK(error.status() == ExitStatus::bad_input);
    CHECK_THAT(error.what(), Diagnoses("[timing-not-met] 12 MHz") && ContainsSubstring("registers to registers") &&
                                 ContainsSubstring("too slow"));

    const std::string& hint = error.diagnostic().hint;
    const double advised = std::stod(hint.substr(hint.find_first_of("0123456789"))) * 1e6;
    CHECK(build_image(plan_image(board, slow, advised)).design_fmax < 12e6);
}

TEST_CASE("a design that is too big is told its size", "[slow]") {
    const DesignModule big = design_of(1, 1, 1, R"(
        reg [999:0] chain = 0;
        always @(posedge clock_i) chain <= {chain[998:0], inputs_i};
        assign outputs_o = chain[999], probes_o = chain[0];)");
    const Error error = error_from([&] { build_image(plan_image(load_board("icestick"), big, std::nullopt)); });
    CHECK(error.status() == ExitStatus::bad_input);
    CHECK_THAT(error.what(), Diagnoses("[does-not-fit] logic cells | 1280") && ContainsSubstring("--probes"));
}

}  // namespace
}  // namespace hilt::testing
