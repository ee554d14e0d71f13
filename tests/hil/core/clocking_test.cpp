#include "hil/core/clocking.hpp"

#include <span>
#include <string>
#include <vector>

#include <catch2/catch_test_macros.hpp>

namespace hilt::testing {

TEST_CASE("a step samples before its one active edge, and ends with the clock where it began") {
    const auto phases_of = [](const Interface& interface) {
        return render_template("{% for phase in phases %}{{ phase.kind }}={{ phase.level }};{% endfor %}",
                               {{"phases", Clocking(interface).phase_data()}});
    };
    CHECK(phases_of({.clocks = {{"clk", true}}}) == "apply=0;sample=0;edge=1;release=0;");
    CHECK(phases_of({.clocks = {{"clk", false}}}) == "apply=1;sample=1;edge=0;release=1;");
    CHECK(phases_of({}) == phases_of({.clocks = {{"clk", true}}}));
}

TEST_CASE("related clocks tick in the order of their edges, and the others when they do not rest") {
    const Interface interface{.clocks = {{.name = "fast", .rest = 0, .period = 2},
                                         {.name = "free", .rest = 1},
                                         {.name = "slow", .is_toggled = true, .rest = 0, .period = 6, .phase = 2}}};
    const Clocking clocking(interface);
    // Times 0, 2, 4 and 5.
    CHECK(clocking.table() == std::vector<ClockSet>{0b001, 0b101, 0b001, 0b100});
    Ticker ticker(clocking);
    const auto step = [&](std::uint64_t inputs) {
        const ClockSet ticks = ticker.ticks(std::span(&inputs, 1));
        ticker.advance(ticks);
        return ticks;
    };
    CHECK(step(0b00) == 0b011);
    CHECK(step(0b01) == 0b010);
    CHECK(ticker.levels() == 0);
    CHECK(step(0b10) == 0b101);
    CHECK(ticker.levels() == 0b100);
    std::uint64_t inputs = 0;
    CHECK_FALSE(ticker.set_rests(0b100, std::span(&inputs, 1)));
    CHECK(ticker.set_rests(0b001, std::span(&inputs, 1)));
    CHECK(inputs == 0b10);
}

}  // namespace hilt::testing
