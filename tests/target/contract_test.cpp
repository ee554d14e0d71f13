#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>

#include "host/frontend/load.hpp"
#include "host/frontend/verilog/wrapper.hpp"
#include "host/run/prediction/predictor.hpp"
#include "host/run/targets/board_runner.hpp"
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

/// The ports, and the clock's rest bit.
constexpr std::size_t input_bits = 73;

/// It checks every output that can be known, so that nothing of those may be left to earlier tests.
Row row(bool rst_n, bool add, const Bits& value, std::uint64_t repeat = 1) {
    Bits inputs(input_bits, (rst_n ? 1U : 0U) | (add ? 2U : 0U));
    inputs.assign(2, value);
    return {.inputs = inputs, .expected = Masked::exactly(Bits(71)), .repeat = repeat, .origin = Origin::recorded};
}

Test short_test() {
    const Bits big = Bits::ones(70);
    return {"t", {row(false, true, big), row(true, true, big, 2), row(true, false, big), row(false, false, big)}};
}

/// With a layout, the same evaluations lie in its fields.
void check_records(Target& target, const Design& design, const Results& results) {
    const Test test = short_test();
    Block block;
    Cutter(std::span(&test, 1), input_bits, 71, 100).next(block);
    const Predictor predictor(design, true);
    const RecordLayout& layout = predictor.layout();
    Played played;
    target.play(block, &layout, played);
    CHECK(played.steps == 5);
    std::vector<std::uint64_t> wanted(5 * layout.words);
    for (std::size_t step = 0; step < 5; ++step) {
        for (const auto& [point, conditions, outcome] : results.steps.at(step)) {
            const std::uint64_t bits = conditions.width() == 0 ? 0 : conditions.words().front();
            const std::size_t offset = layout.offset_of(point).value();
            wanted[(step * layout.words) + (offset / 64)] |= ((bits << 2U) | (outcome ? 3U : 1U)) << (offset % 64);
        }
    }
    CHECK(played.records == wanted);
    CHECK(played.loose.empty());
    CHECK(played.inherited_outputs.empty());
    CHECK(played.inherited_records.empty());
}

/// A test may come in several Rows, and one that is given up leaves nothing behind.
void check_parts(Target& target, const Design& design, const Trace& wanted) {
    const Test test = short_test();
    Played played;
    const auto play = [&](std::size_t first_row, std::size_t end_row, std::uint64_t first_step) {
        Rows rows{input_bits, 71};
        rows.begin_part(0, "t", first_step);
        for (std::size_t i = first_row; i < end_row; ++i) rows.add(test.rows[i]);
        rows.parts.front().ends_test = end_row == test.rows.size();
        Block block;
        Cutter(std::make_shared<Rows>(rows), 100).next(block);
        target.play(block, nullptr, played);
        return Bits::from_words(71, played.outputs);
    };
    play(0, 2, 0);
    CHECK(play(2, 4, 3) == wanted.at(3));
    play(0, 2, 0);
    CHECK(play_test(target, design.interface, test) == wanted);
}

/// A target samples before the edge, starts each test from power-up, and measures each step once, however the tests are
/// cut into blocks.
void check_contract(Target& target, const Design& design) {
    const Bits big = Bits::ones(70);
    const Test test = short_test();
    const std::vector<Test> tests{test, {"other", {row(true, true, big, 3)}}, {"empty"}, test};
    const Results results = run(target, design.interface, tests, target.info().can_measure, 3);
    const Trace& outputs = results.responses.at(0);
    const std::vector<Bits> totals{Bits(70), Bits(70), big, big ^ Bits(70, 1), Bits(70)};
    const std::vector<bool> odd{true, false, true, false, false};
    for (std::size_t step = 0; step < totals.size(); ++step) {
        CHECK(outputs.at(step).slice(0, 70) == totals[step]);
        CHECK(outputs.at(step)[70] == odd[step]);
    }
    CHECK(results.responses.at(3) == outputs);
    check_parts(target, design, outputs);
    if (const std::unique_ptr<Target> twin = target.twin()) CHECK(play_test(*twin, design.interface, test) == outputs);

    if (!target.info().can_measure) return;
    check_records(target, design, results);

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
    const Simulators simulators = open_simulators(design, 2, kind);
    CHECK(simulators.measuring->info().kind == (kind == SimulatorKind::systemc ? "systemc" : "verilator"));
    CHECK(simulators.equivalence == Equivalence::proved);
    CHECK(simulators.measuring->info().can_measure);
    CHECK((simulators.measuring->twin() != nullptr) == (kind == SimulatorKind::verilator));
    check_contract(*simulators.measuring, design);
}

TEST_CASE("a board keeps the contract, with probes and without", "[slow]") {
    if (passed_on_virtual_board({}, {"hx8k-breakout", "glasgow"})) return;
    const Workspace work;
    const Design design = load_design({.files = {work.write("accumulator.sv", accumulator)}});
    const bool probes = virtual_board_name() == "glasgow";
    std::vector<std::string> notes;
    const std::unique_ptr<BoardRunner> board = open_board(
        design, {.name = virtual_board_name(), .probes = probes}, 2, [](std::string_view) {},
        [&](std::string_view note) { notes.emplace_back(note); });
    CHECK(board->info().can_measure == probes);
    CHECK(board->info().is_virtual);
    check_contract(*board, design);
    CHECK(notes == std::vector<std::string>{"the first 1 test will need 0 restarts of the FPGA"});
    CHECK(board->record().unbroken.empty());

    // It is far longer than a block, and than one command of the player.
    board->keep_unbroken(true);
    const std::size_t restarts = board->record().restarts;
    const Test held{"held",
                    {row(false, false, Bits(70)), row(true, false, Bits(70), 70'001), row(true, true, Bits(70))}};
    const Trace outputs = play_test(*board, design.interface, held);
    CHECK(outputs.at(70'000) == Bits(71));
    CHECK(outputs.at(70'002)[70]);
    // A probe of `steps` changes in every step of the hold, which is more than the link can carry.
    CHECK(board->record().unbroken == std::vector{!probes});
    CHECK(board->record().restarts == restarts + 1);
}

TEST_CASE("the proof that guards the verdicts refutes a planted change") {
    const Workspace work;
    Design design = load_design({.files = {work.write("accumulator.sv", accumulator)}});
    CHECK(open_simulators(design, 2).equivalence == Equivalence::proved);
    const auto planted = std::make_shared<VerilogCopy>(dynamic_cast<const VerilogCopy&>(*design.sources.plain));
    design.sources.plain = planted;
    std::string& text = planted->printed.text;
    text.replace(text.find("total + value"), 13, "total - value");
    // Neither the original's proof nor the failure may be recalled.
    for (int attempt = 0; attempt < 2; ++attempt) {
        CHECK(error_from([&] { open_simulators(design, 2); }).diagnostic().message.find("not equivalent") !=
              std::string::npos);
    }
}
