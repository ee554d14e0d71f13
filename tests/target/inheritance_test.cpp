#include "host/run/targets/inheritance.hpp"

#include <algorithm>

#include <catch2/catch_test_macros.hpp>

#include "host/frontend/load.hpp"
#include "tests/support/workspace.hpp"

using namespace hilt;

namespace {

struct Inherited {
    std::vector<bool> needs_power_up;
    Played played;

    [[nodiscard]] std::uint64_t outputs(std::size_t step) const {
        return played.inherited_outputs.empty() ? 0 : played.inherited_outputs.at(step);
    }
};

/// Of the first block.
Inherited inherited_by(const Design& design, const std::vector<Test>& tests, bool probes = false,
                       std::size_t block_steps = 1000) {
    Block block;
    Cutter(tests, design.interface.input_width(), design.interface.output_width(), block_steps).next(block);
    Inherited inherited;
    inherited.needs_power_up = Inheritance(design, probes).take(block, inherited.played);
    return inherited;
}

Design design_of(std::string_view text) {
    const testing::Workspace work;
    return load_design({.files = {work.write("m.sv", text)}});
}

}  // namespace

TEST_CASE("a test needs power-up only if a result that it checks depends on what reset leaves") {
    const Design design = design_of(R"(
        module m(input clk, rst, load, output logic cleared, kept);
          logic hidden = 1'b1;
          always_ff @(posedge clk) cleared <= rst ? 1'b0 : load;
          always_ff @(posedge clk) if (load) kept <= 1'b1;
          always_ff @(posedge clk) if (hidden && load) hidden <= 1'b0;
        endmodule)");
    constexpr std::uint64_t reset = 1;
    constexpr std::uint64_t load = 2;
    const auto test = [](std::uint64_t opening, std::uint64_t checked) {
        return Test{"t", {{Bits(2, opening), Masked::unchecked(2)}, {Bits(2, 0), {Bits(2), Bits(2, checked)}}}};
    };
    const Inherited plain = inherited_by(design, {test(reset, 0b01), test(reset, 0b11), test(reset | load, 0b11)});
    CHECK(plain.needs_power_up == std::vector{false, true, false});
    CHECK(plain.outputs(1) == 0b10);
    CHECK(plain.outputs(3) == 0);

    // No output shows `hidden`, but a probe does.
    CHECK(inherited_by(design, {test(reset, 0b01)}, true).needs_power_up.front());
}

TEST_CASE("outputs are independent of earlier tests from the step in which the old state has left") {
    const Design design = design_of(R"(
        module m(input clk, shift, output logic [4:0] line);
          always_ff @(posedge clk) if (shift) line <= {line[3:0], 1'b1};
        endmodule)");
    for (std::uint64_t wait = 1; wait < 20; ++wait) {
        Test test{"t", {{Bits(1, 0), Masked::unchecked(5), wait}, {Bits(1, 1), Masked::unchecked(5), 40}}};
        const Inherited unchecked = inherited_by(design, {test});
        CHECK_FALSE(unchecked.needs_power_up.front());
        for (std::uint64_t step = 0; step < wait + 40; ++step)
            CHECK(unchecked.outputs(step) == ((31U << (std::clamp(step, wait, wait + 5) - wait)) & 31U));

        // What later blocks will check is not known yet.
        CHECK(inherited_by(design, {test}, false, wait + 5).needs_power_up.front());
        CHECK_FALSE(inherited_by(design, {test}, false, wait + 6).needs_power_up.front());

        test.rows[1].expected.care = Bits(5, 0b10000);
        const Inherited checked = inherited_by(design, {test});
        CHECK(checked.needs_power_up.front());
        CHECK(checked.played.inherited_outputs.empty());
    }
}

TEST_CASE("an output that turns unknown after the old state has left is not compared") {
    const Design design = design_of(R"(
        module m(input clk, spoil, output logic q);
          always_ff @(posedge clk) q <= spoil ? 1'bx : 1'b1;
        endmodule)");
    const Inherited inherited =
        inherited_by(design, {{"t", {{Bits(1, 0), Masked::unchecked(1), 9}, {Bits(1, 1), Masked::unchecked(1), 2}}}});
    CHECK(inherited.outputs(9) == 0);
    CHECK(inherited.outputs(10) == 1);
}

TEST_CASE("only the first test gets a power-up for an evaluation of the opening, and the others inherit it") {
    const Design design = design_of(R"(
        module m(input clk, rst, a, output logic y);
          logic seen = 1'b0;
          always_ff @(posedge clk) seen <= !rst & a;
          always_comb if (seen) y = a || rst; else y = 1'b0;
        endmodule)");
    const Test test{"t", {{Bits(2, 0b11), Masked::unchecked(1)}, {Bits(2, 0b10), Masked::unchecked(1), 2}}};
    const Inherited inherited = inherited_by(design, {test, test}, true);
    CHECK(inherited.needs_power_up == std::vector{true, false});

    // The decision that `seen` guards is inherited whole, though its conditions are inputs.
    const Predictor predictor(design, true);
    const std::vector<std::uint64_t>& records = inherited.played.inherited_records;
    REQUIRE(records.size() == 6);
    CHECK(std::ranges::count(records, 0) == 5);
    CHECK(std::ranges::any_of(predictor.fields(), [&](const Predictor::Field& field) {
        return field.conditions == 2 && field.in(&records[3]) == 0b1111;
    }));
}

TEST_CASE("a test inherits the state of a clock that has not ticked in it, but no clock's level") {
    const Design design = design_of(R"(
        module m(input a, b, clear, output logic x = 0, y = 0, output level);
          always_ff @(posedge a) x <= !clear && !x;
          always_ff @(negedge b) y <= !clear && !y;
          assign level = b;
        endmodule)");
    const auto step = [&](bool a, bool b) {
        Bits inputs(design.interface.input_width(), 1);
        inputs.set(design.interface.clocks[0].rest.value(), !a);
        inputs.set(design.interface.clocks[1].rest.value(), !b);
        return Row{inputs, Masked::unchecked(3)};
    };
    // The clock `b` starts high.
    Test test{"t", {step(true, false), step(false, false), step(false, true), step(false, false)}};
    const Inherited inherited = inherited_by(design, {test});
    CHECK(inherited.played.inherited_outputs == std::vector<std::uint64_t>{0b011, 0b010, 0b010, 0});

    test.rows[0].expected.care = Bits(3, 0b100);
    test.rows[2].expected.care = Bits(3, 0b101);
    CHECK_FALSE(inherited_by(design, {test}).needs_power_up.front());
    test.rows[2].expected.care = Bits(3, 0b010);
    CHECK(inherited_by(design, {test}).needs_power_up.front());
}
