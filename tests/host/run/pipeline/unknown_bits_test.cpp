// Unknown bits on random netlists, against every choice of them.

#include <array>

#include <catch2/catch_test_macros.hpp>

#include "host/engine/graph/random.hpp"
#include "host/run/prediction/predictor.hpp"
#include "host/run/prediction/unknown_outputs.hpp"

namespace hilt::testing {
namespace {

constexpr std::size_t driven_inputs = 3;
constexpr std::size_t watched_outputs = 6;

Design design_of(Aig aig, std::size_t inputs, std::vector<Lit> outputs) {
    Design design;
    design.interface = {.inputs = {{"i", inputs}}, .outputs = {{"o", outputs.size()}}};
    design.netlist = {.aig = std::move(aig), .input_width = inputs, .outputs = std::move(outputs)};
    return design;
}

/// It has one unknown bit of its own.
Design tangled_design(Random& random) {
    Aig aig;
    std::vector<Lit> lits;
    while (lits.size() <= driven_inputs) lits.push_back(aig.add_input());
    for (int i = 0; i < 3; ++i) lits.push_back(aig.add_latch(random.one_in(2)));
    const auto any = [&] {
        const Lit lit = random.pick(lits);
        return lit ^ random.one_in(2);
    };
    for (int i = 0; i < 14; ++i) {
        const Lit left = any();
        lits.push_back(random.one_in(3) ? aig.differ(left, any()) : aig.both(left, any()));
    }
    for (const Aig::Latch& latch : aig.latches()) aig.set_next(latch.value, any());
    return design_of(std::move(aig), driven_inputs, {lits.end() - watched_outputs, lits.end()});
}

Test partly_unknown_test(Random& random, std::size_t rows, std::uint64_t odds) {
    Test test;
    while (test.rows.size() < rows) {
        const Bits unknown(driven_inputs, random.one_in(odds) ? std::uint64_t{1} << random.below(driven_inputs) : 0);
        test.rows.push_back(
            {.inputs = Bits(driven_inputs, random.word()) & ~unknown, .unknown = unknown.any() ? unknown : Bits()});
    }
    return test;
}

/// For each step, the outputs that some choice makes 0, and those that some makes 1.
std::vector<std::array<Bits, 2>> by_brute_force(const Netlist& netlist, const Test& test) {
    std::vector<std::array<Bits, 2>> seen(test.rows.size(), {Bits(watched_outputs), Bits(watched_outputs)});
    Simulator simulator(netlist.aig, netlist.outputs);
    for (std::uint64_t choice = 0; choice < std::uint64_t{1} << (2 * test.rows.size()); ++choice) {
        simulator.restart();
        for (std::size_t step = 0; step < test.rows.size(); ++step, simulator.advance()) {
            const Masked known = test.rows[step].known_inputs();
            Bits inputs(driven_inputs + 1, ((choice >> (2 * step)) & 1U) << driven_inputs);
            inputs.assign(0, ((choice >> (2 * step)) & 2U) != 0 ? known.value | ~known.care : known.value);
            simulator.set_inputs(0, inputs);
            simulator.evaluate();
            for (std::size_t bit = 0; bit < watched_outputs; ++bit)
                seen[step].at(simulator.in_lane(0, netlist.outputs[bit]) ? 1 : 0).set(bit, true);
        }
    }
    return seen;
}

Trace only_at(std::uint64_t step, std::uint64_t steps, const Bits& bits) {
    Trace trace(bits.width(), steps);
    trace.set(step, bits);
    return trace;
}

}  // namespace

TEST_CASE("an output is found to differ just if some choice of the unknown bits makes it") {
    std::size_t settled = 0;
    for (std::uint64_t seed = 0; seed < 300; ++seed) {
        CAPTURE(seed);
        Random random(seed);
        const Design design = tangled_design(random);
        const Test test = partly_unknown_test(random, 5, 2);
        const auto seen = by_brute_force(design.netlist, test);
        const MaskedTrace predicted = Predictor(design, false).outputs(test);
        UnknownOutputs outputs(design);
        for (std::size_t i = 0; i < seen.size() * watched_outputs; ++i) {
            const std::size_t step = i / watched_outputs;
            const std::size_t bit = i % watched_outputs;
            const bool differs = seen[step][0][bit] && seen[step][1][bit];
            const Resolution resolution =
                outputs.resolve(test, only_at(step, seen.size(), Bits(watched_outputs, 1U << bit)));
            REQUIRE(resolution.unknown.at(step)[bit] == differs);
            REQUIRE(resolution.known.at(step)[bit] != differs);
            const Masked guess = predicted.at(step);
            REQUIRE((!guess.care[bit] || (!differs && guess.value[bit] == seen[step][1][bit])));
            settled += !differs && !guess.care[bit] ? 1 : 0;
        }
    }
    CHECK(settled > 100);
}

TEST_CASE("a block with the first unknown input goes on from the state that the last one left") {
    for (std::uint64_t seed = 0; seed < 100; ++seed) {
        CAPTURE(seed);
        Random random(seed);
        const Design design = tangled_design(random);
        const Test test = partly_unknown_test(random, 40, 12);
        const MaskedTrace at_once = Predictor(design, false).outputs(test);
        Predictor in_blocks(design, false);
        Prediction prediction;
        // Rows without unknown inputs lack that column, so the predictor starts without masks.
        for (std::uint64_t step = 0; step < test.rows.size(); ++step) {
            const auto rows = std::make_shared<Rows>(Rows{driven_inputs, watched_outputs});
            rows->begin_part(0, test.name, step);
            rows->add(test.rows[step]);
            rows->parts.back().ends_test = false;
            Block block;
            Cutter(rows, 1).next(block);
            in_blocks.predict(block, prediction);
            REQUIRE(at_once.at(step) == Masked{Bits(watched_outputs, prediction.outputs.at(0)),
                                               ~Bits(watched_outputs, prediction.unknown_outputs.at(0))});
        }
    }
}

TEST_CASE("an output that only one choice in many changes still differs, and one out of reach does not pass") {
    Aig aig;
    const Lit enable = aig.add_input();
    std::vector<Lit> unknown;
    while (unknown.size() < 40) unknown.push_back(aig.add_input());
    const Lit rare = aig.both(enable, aig.all(unknown));
    const Design design = design_of(aig, 1, {rare});
    UnknownOutputs outputs(design);
    const Test brief{"t", {{Bits(1, 1)}}};
    CHECK(outputs.resolve(brief, only_at(0, 1, Bits(1, 1))).sources.at({0, 0}).is_certain);

    for (int i = 0; i < 5000; ++i)
        unknown.push_back(aig.differ(unknown[unknown.size() - 1], unknown[unknown.size() - 7]));
    const Lit deep = aig.both(enable, unknown.back());
    const Design large = design_of(aig, 1, {deep});
    const Test hold{"t", {{.inputs = Bits(1), .repeat = 100}}};
    const Trace last = only_at(99, 100, Bits(1, 1));
    CHECK(UnknownOutputs(large).resolve(hold, last).known == last);
    const Resolution cut = UnknownOutputs(large).resolve(hold, last, 0);
    CHECK(cut.unknown == last);
    CHECK_FALSE(cut.sources.at({99, 0}).is_certain);
}

}  // namespace hilt::testing
