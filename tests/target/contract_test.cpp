#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>

#include "host/frontend/load.hpp"
#include "host/run/targets/board_image.hpp"
#include "host/run/targets/simulators.hpp"
#include "tests/support/virtual_board.hpp"
#include "tests/support/workspace.hpp"
#include "tests/target/results.hpp"

using namespace hilt;
using namespace hilt::testing;

namespace {

constexpr std::string_view accumulator = R"(
module accumulator (input logic clk, rst_n, add, input logic [69:0] value, output logic [69:0] total, output logic odd);
  logic [3:0] steps = 4'd5;
  always_ff @(posedge clk) steps <= steps + 4'd1;
  always_ff @(posedge clk or negedge rst_n)
    if (!rst_n) total <= '0;
    else if (add) total <= total + value;
  assign odd = steps[0] && add;
endmodule
)";

Row row(bool rst_n, bool add, const Bits& value, std::uint64_t repeat = 1) {
    Bits inputs(72, (rst_n ? 1U : 0U) | (add ? 2U : 0U));
    inputs.assign(2, value);
    return {inputs, Masked::unchecked(71), repeat};
}

/// A target samples before the edge, starts each test from power-up, and measures each step once.
void check_contract(Target& target) {
    const Bits big = Bits::ones(70);
    const Test test{"t",
                    {row(false, true, big), row(true, true, big, 2), row(true, false, big), row(false, false, big)}};
    const Results results = run(target, {test, {"other", {row(true, true, big, 3)}}, test}, target.info().can_measure);
    const Trace& outputs = results.responses.at(0);
    const std::vector<Bits> totals{Bits(70), Bits(70), big, big ^ Bits(70, 1), Bits(70)};
    const std::vector<bool> odd{true, false, true, false, false};
    for (std::size_t step = 0; step < totals.size(); ++step) {
        CHECK(outputs.at(step).slice(0, 70) == totals[step]);
        CHECK(outputs.at(step)[70] == odd[step]);
    }
    CHECK(results.responses.at(2) == outputs);
    CHECK(run(target, {test}, false).responses.at(0) == outputs);

    if (!target.info().can_measure) return;

    // The points are `!rst_n`, `add` and `steps[0] && add`.
    using Step = std::vector<Evaluation>;
    CHECK(results.steps.at(0) == Step{{0, Bits(1, 0), true}, {2, Bits(2, 0b11), true}});
    CHECK(results.steps.at(1) == Step{{0, Bits(1, 1), false}, {1, Bits(1, 1), true}, {2, Bits(2, 0b10), false}});
    CHECK(results.steps.at(3) == Step{{0, Bits(1, 1), false}, {1, Bits(1, 0), false}, {2, Bits(2, 0b00), false}});
    CHECK(results.steps.at(4) == Step{{0, Bits(1, 0), true}, {2, Bits(2, 0b01), false}});
}

}  // namespace

TEST_CASE("Verilator and SystemC keep the contract", "[slow]") {
    const SimulatorKind kind = GENERATE(SimulatorKind::verilator, SimulatorKind::systemc);
    const Workspace work;
    const Design design = load_design({.files = {work.write("accumulator.sv", accumulator)}});
    const Rig rig = open_rig(design, 2, kind);
    CHECK(rig.measuring->info().kind == (kind == SimulatorKind::systemc ? "systemc" : "verilator"));
    CHECK(rig.equivalence == Equivalence::proved);
    CHECK(rig.measuring->info().can_measure);
    check_contract(*rig.measuring);
}

TEST_CASE("a board keeps the contract, with probes and without", "[slow]") {
    if (passed_on_virtual_board({}, {"hx8k-breakout", "glasgow"})) return;
    const Workspace work;
    const Design design = load_design({.files = {work.write("accumulator.sv", accumulator)}});
    const Board board = load_board(virtual_board_name());
    const bool probes = virtual_board_name() == "glasgow";
    const BoardOptions options{.probes = probes};
    BoardImage image = plan_board_image(design, board, options);
    image.built = build_bitstream(image.plan, options);
    BoardTarget target(board_setup(choose_device(board, ""), image, options, [](std::string_view) {}), image.probes,
                       [](const Test&) { return true; });
    CHECK(target.info().can_measure == probes);
    CHECK(target.info().is_virtual);
    check_contract(target);
    CHECK(target.restarts() == 3);
}

TEST_CASE("the proof that guards the verdicts refutes a planted change") {
    const Workspace work;
    Design design = load_design({.files = {work.write("accumulator.sv", accumulator)}});
    CHECK(open_rig(design, 2).equivalence == Equivalence::proved);
    std::string& text = design.copies.plain.text;
    text.replace(text.find("total + value"), 13, "total - value");
    // Neither the original's proof nor the failure may be recalled.
    for (int attempt = 0; attempt < 2; ++attempt) {
        CHECK(error_from([&] { open_rig(design, 2); }).diagnostic().message.find("not equivalent") !=
              std::string::npos);
    }
}
