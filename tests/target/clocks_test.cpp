// The contract of targets for designs with several clocks. The expected values are worked out from the sources.

#include <array>
#include <set>
#include <string>
#include <vector>

#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>

#include "hil/core/clocking.hpp"
#include "host/frontend/load.hpp"
#include "host/run/targets/simulators.hpp"
#include "tests/support/workspace.hpp"
#include "tests/target/results.hpp"

using namespace hilt;
using namespace hilt::testing;

namespace {

constexpr std::string_view domains = R"(
module domains (input a, b, both, en, clear, set, output reg x = 0, y = 1, gated_q = 0, early = 0, forced = 0,
                output reg [1:0] rises = 0, falls = 0);
  always @(posedge a) x <= y;
  always @(posedge b) y <= x;
  always @(posedge both) rises <= rises + 1;
  always @(negedge both) falls <= falls + 1;

  reg open = 0, gated, half = 0;
  always @* if (!b) open <= en;
  always @* gated <= b && open;
  always @(posedge gated) gated_q <= !gated_q;

  always @(posedge a) half <= !half;
  wire inverse = !half;
  always @(posedge inverse) if (!early) early <= 1;

  always @(posedge a or posedge clear or posedge set)
    if (clear) forced <= 0; else if (set) forced <= 1;
endmodule
)";

struct ClockedStep {
    ClockSet ticks;
    std::uint64_t inputs;
    std::string outputs;  ///< As they are sampled, from `falls` down to `x`.
};

constexpr ClockSet tick_a = 1;
constexpr ClockSet tick_b = 2;
constexpr ClockSet tick_both = 4;
constexpr std::uint64_t with_en = 1;
constexpr std::uint64_t with_clear = 2;
constexpr std::uint64_t with_set = 4;

/// The outcomes of a decision in one step.
std::set<bool> outcomes_of(const Design& design, const std::vector<Evaluation>& step, std::string_view text) {
    std::set<bool> outcomes;
    for (const Evaluation& evaluation : step) {
        if (evaluation.point != design.table.predicate_point() && design.table.points[evaluation.point].text == text)
            outcomes.insert(evaluation.outcome);
    }
    return outcomes;
}

}  // namespace

TEST_CASE("Verilator and SystemC keep the contract with several clocks", "[slow]") {
    const SimulatorKind kind = GENERATE(SimulatorKind::verilator, SimulatorKind::systemc);
    const Workspace work;
    const Design design =
        load_design({.files = {work.write("domains.v", domains)},
                     .no_reset = true,
                     .predicates = {{.role = Predicate::Role::state, .text = "$past(en, 1, , @(posedge a))"},
                                    {.role = Predicate::Role::state, .text = "$past(!set, 1, , @(negedge both))"}}});
    const std::vector<ClockedStep> steps{
        {0, 0, "000000010"},                              // Power-up has clocked nothing.
        {tick_a | tick_b, with_en, "000000010"},          // `x` and `y` swap, and the gate lets `b` through.
        {tick_both, with_clear | with_set, "000000101"},  // One edge.
        {0, with_set, "000110101"},                       // The set outlasts the reset, with no tick.
        {tick_a | tick_both, 0, "000110101"},             // `inverse` rises for the first time.
        {tick_b | tick_both, with_clear, "010101100"},    // The gate is shut.
        {0, 0, "011001100"},
    };
    const Clocking clocking(design.interface);
    REQUIRE(clocking.toggled() == tick_both);
    Test test{"t"};
    Ticker ticker(clocking);
    for (const ClockedStep& step : steps) {
        std::uint64_t word = step.inputs;
        REQUIRE(ticker.set_rests(step.ticks, std::span(&word, 1)));
        ticker.advance(step.ticks);
        test.rows.push_back({.inputs = Bits(design.interface.input_width(), word)});
    }
    const Simulators simulators = open_simulators(design, 2, kind);
    CHECK(simulators.equivalence == Equivalence::proved);
    // The first test leaves `both` high, and the blocks cut both tests.
    const Results results = run(*simulators.measuring, design.interface, {test, test}, true, 3);
    for (std::size_t i = 0; i < steps.size(); ++i) {
        INFO("step " << i);
        CHECK(results.responses.at(0).at(i).binary() == steps[i].outputs);
        CHECK(results.steps.at(i).back().conditions == Bits(2, std::array{0, 0, 1, 1, 1, 2, 2}.at(i)));
        CHECK(results.steps.at(i) == results.steps.at(i + steps.size()));
    }
    CHECK(results.responses.at(1) == results.responses.at(0));
    CHECK(run(*simulators.measuring, design.interface, {test, test}, false).responses == results.responses);

    using Outcomes = std::set<bool>;
    CHECK(outcomes_of(design, results.steps[0], "clear").empty());
    CHECK(outcomes_of(design, results.steps[1], "clear") == Outcomes{false});
    CHECK(outcomes_of(design, results.steps[2], "clear") == Outcomes{true});
    CHECK(outcomes_of(design, results.steps[3], "set") == Outcomes{true});
    CHECK(outcomes_of(design, results.steps[0], "!early").empty());
    CHECK(outcomes_of(design, results.steps[4], "!early") == Outcomes{true});
    CHECK(outcomes_of(design, results.steps[1], "b && open") == Outcomes{false, true});
    CHECK(outcomes_of(design, results.steps[2], "b && open") == Outcomes{false});
}
