#include "host/run/targets/history.hpp"

#include <algorithm>

#include <catch2/catch_test_macros.hpp>

#include "host/frontend/load.hpp"
#include "tests/support/workspace.hpp"

using namespace hilt;

TEST_CASE("a test needs power-up only if a result that it checks depends on what reset leaves") {
    const testing::Workspace work;
    const Design design = load_design({.files = {work.write("m.sv", R"(
        module m(input clk, rst, load, output logic cleared, kept);
          logic hidden = 1'b1;
          always_ff @(posedge clk) cleared <= rst ? 1'b0 : load;
          always_ff @(posedge clk) if (load) kept <= 1'b1;
          always_ff @(posedge clk) if (hidden && load) hidden <= 1'b0;
        endmodule)")}});
    constexpr std::uint64_t reset = 1;
    constexpr std::uint64_t load = 2;
    const auto test = [](std::uint64_t opening, std::uint64_t checked) {
        return Test{"t", {{Bits(2, opening), Masked::unchecked(2)}, {Bits(2, 0), {Bits(2), Bits(2, checked)}}}};
    };
    History plain(design, false);
    CHECK_FALSE(plain.of(test(reset, 0b01)).needs_power_up);
    CHECK(plain.of(test(reset, 0b01)).independent.at(1) == Bits(2, 0b01));
    CHECK(plain.of(test(reset, 0b11)).needs_power_up);
    CHECK_FALSE(plain.of(test(reset | load, 0b11)).needs_power_up);

    // No output shows `hidden`, but a probe does.
    CHECK(History(design, true).of(test(reset, 0b01)).needs_power_up);
}

TEST_CASE("outputs are independent of earlier tests from the step in which the old state has left") {
    const testing::Workspace work;
    const Design design = load_design({.files = {work.write("m.sv", R"(
        module m(input clk, shift, output logic [4:0] line);
          always_ff @(posedge clk) if (shift) line <= {line[3:0], 1'b1};
        endmodule)")}});
    History history(design, false);
    for (std::uint64_t wait = 1; wait < 20; ++wait) {
        Test test{"t", {{Bits(1, 0), Masked::unchecked(5), wait}, {Bits(1, 1), Masked::unchecked(5), 40}}};
        const History::Dependence unchecked = history.of(test);
        CHECK_FALSE(unchecked.needs_power_up);
        REQUIRE(unchecked.independent.steps() == wait + 40);
        for (std::uint64_t step = 0; step < wait + 40; ++step) {
            const std::uint64_t shifts = std::clamp(step, wait, wait + 5) - wait;
            CHECK(unchecked.independent.at(step) == Bits(5, (1U << shifts) - 1));
        }

        test.rows[1].expected.care = Bits(5, 0b10000);
        const History::Dependence checked = history.of(test);
        CHECK(checked.needs_power_up);
        REQUIRE(checked.independent.steps() == wait + 40);
        CHECK(checked.independent.at(0) == Bits::ones(5));
    }
}

TEST_CASE("an output that turns unknown after the old state has left is not compared") {
    const testing::Workspace work;
    const Design design = load_design({.files = {work.write("m.sv", R"(
        module m(input clk, spoil, output logic q);
          always_ff @(posedge clk) q <= spoil ? 1'bx : 1'b1;
        endmodule)")}});
    const Test test{"t", {{Bits(1, 0), Masked::unchecked(1), 9}, {Bits(1, 1), Masked::unchecked(1), 2}}};
    const Trace independent = History(design, false).of(test).independent;
    CHECK(independent.at(9) == Bits(1, 1));
    CHECK(independent.at(10) == Bits(1, 0));
}
