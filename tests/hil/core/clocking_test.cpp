#include "hil/core/clocking.hpp"

#include <string>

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
    CHECK_FALSE(Clocking(Interface()).clock());
}

}  // namespace hilt::testing
