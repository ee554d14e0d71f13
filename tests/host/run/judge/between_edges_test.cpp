#include "host/run/prediction/between_edges.hpp"

#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>

#include "host/engine/graph/random.hpp"
#include "host/frontend/load.hpp"
#include "host/run/prediction/predictor.hpp"

using namespace hilt;

namespace {

struct Between {
    std::string body;
    bool judges_every_cycle = false;
};

}  // namespace

TEST_CASE("the steps that a cycle model is given have the outputs that whole cycles would") {
    const auto [body, judges_every_cycle] = GENERATE(
        Between{"always @(posedge clk or posedge rst) if (rst) {p, q} <= 0; else {p, q} <= {p ^ a, p & b};"
                "assign y = q;",
                true},
        Between{"always @(posedge clk) if (rst) {p, q} <= 0; else {p, q} <= {p ^ a, p & b}; assign y = q ^ clk;", true},
        Between{"always @(posedge clk or posedge rst) if (rst) p <= 0; else p <= p ^ a;"
                "always @(posedge clk) if (b) q <= !q; assign y = q;"},
        Between{"always @(negedge clk or posedge rst) if (rst) p <= 0; else p <= p ^ q;"
                "always @* if (a) q = b; assign y = q;"},
        Between{"always @(posedge clk or posedge rst) if (rst) p <= 0; else p <= p ^ a;"
                "always @(negedge clk) q <= p ^ b; assign y = q;"},
        Between{"always @(posedge clk or posedge rst) if (rst) p <= 0; else p <= p ^ q;"
                "always @* if (!clk) q = a; assign y = q & b;"});
    CAPTURE(body);
    const Design design =
        load_design({.texts = {{"t.sv", "module t(input clk, rst, a, b, output y, output logic p); logic q;" + body +
                                            " endmodule"}},
                     .power_up = PowerUp::zero});
    const Interface& interface = design.interface;
    const Clock& clock = interface.clocks.at(0);
    const std::size_t rest = clock.rest.value();
    const std::uint64_t stride = clock.is_toggled ? 2 : 1;
    ModelClocks clocks(interface, between_edges(design));
    Predictor predictor(design, false);
    const Masked nothing = Masked::unchecked(interface.output_width());

    Random random(1);
    std::size_t given_after_strays = 0;
    for (int round = 0; round < 300; ++round) {
        Test test;
        Test cycles;
        std::vector<std::uint64_t> given;
        Bits inputs(interface.input_width());
        std::uint64_t ticks = 0;
        clocks.restart();
        for (std::uint64_t step = 0; step < 16; ++step) {
            if (random.one_in(2)) inputs.flip(random.below(rest));
            inputs.set(rest, random.one_in(5));
            test.append({inputs, nothing});
            const bool is_active = !inputs[rest] && ticks++ % stride == 0;
            if (!clocks.next(inputs.words())) {
                REQUIRE_FALSE((judges_every_cycle && is_active));
                continue;
            }
            given_after_strays += step != given.size() * stride ? 1 : 0;
            given.push_back(step);
            Bits ticking = inputs;
            ticking.set(rest, false);
            cycles.append({ticking, nothing, stride});
        }
        if (given.empty()) continue;
        const MaskedTrace actual = predictor.outputs(test);
        const MaskedTrace whole = predictor.outputs(cycles);
        for (std::size_t cycle = 0; cycle < given.size(); ++cycle) {
            CAPTURE(round, given[cycle]);
            REQUIRE(actual.at(given[cycle]) == whole.at(cycle * stride));
        }
    }
    CHECK(given_after_strays > 100);
}
