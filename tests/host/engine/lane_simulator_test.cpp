#include "host/engine/simulate/lane_simulator.hpp"

#include <catch2/catch_test_macros.hpp>

#include "host/engine/graph/random.hpp"
#include "host/engine/simulate/simulator.hpp"

namespace hilt::testing {
namespace {

/// Latches that hold, shift, toggle and load, under random logic. Returns more than a word of its signals.
std::vector<Lit> random_graph(Aig& aig, std::size_t input_width, Random& random) {
    std::vector<Lit> lits{never};
    std::vector<Lit> latches;
    for (std::size_t i = 0; i < input_width; ++i) lits.push_back(aig.add_input());
    for (int i = 0; i < 12; ++i) lits.push_back(latches.emplace_back(aig.add_latch(random.one_in(2))));
    const auto any = [&] { return random.pick(random.one_in(3) ? latches : lits) ^ random.one_in(2); };
    for (int i = 0; i < 25; ++i) {
        const std::array operands{any(), any(), any()};
        lits.push_back(random.one_in(2) ? aig.both(operands[0], operands[1])
                                        : aig.choose(operands[0], operands[1], operands[2]));
    }
    for (const Lit latch : latches) {
        const std::array operands{any(), any()};
        const std::array nexts{latch, operands[0], aig.differ(latch, operands[0]),
                               aig.choose(operands[0], operands[1], latch)};
        aig.set_next(latch, random.pick(nexts));
    }
    std::vector<Lit> roots(70);
    for (Lit& root : std::span(roots).first(random.one_in(2) ? 70 : 3)) root = any();
    return roots;
}

Test random_test(std::uint64_t steps, std::size_t input_width, Random& random) {
    Test test;
    while (steps != 0) {
        const std::array words{random.word(), random.word()};
        test.rows.push_back({.inputs = Bits::from_words(input_width, words),
                             .repeat = random.any_scale(std::min<std::uint64_t>(steps, 2000))});
        steps -= test.rows.back().repeat;
    }
    return test;
}

/// One step after another, in one lane of the search's simulator.
std::vector<std::uint64_t> step_by_step(const Aig& aig, const std::vector<Lit>& roots, const std::vector<Test>& tests) {
    Simulator simulator(aig, roots);
    std::vector<std::uint64_t> words;
    for (const Test& test : tests) {
        simulator.restart();
        for (const Row& row : test.rows) {
            simulator.set_inputs(0, row.inputs);
            for (std::uint64_t i = 0; i < row.repeat; ++i, simulator.advance()) {
                simulator.evaluate();
                std::array<std::uint64_t, 2> step{};
                for (std::size_t bit = 0; bit < roots.size(); ++bit)
                    step[bit / 64] |= (simulator[roots[bit]] & 1U) << (bit % 64);
                words.insert(words.end(), step.begin(), step.end());
            }
        }
    }
    return words;
}

}  // namespace

TEST_CASE("lanes give what one step after another gives, however tests are cut") {
    for (std::uint64_t seed = 0; seed < 40; ++seed) {
        CAPTURE(seed);
        Random random(seed);
        const std::size_t input_width = seed % 4 == 0 ? 66 : random.below(6);
        Aig aig;
        const std::vector<Lit> roots = random_graph(aig, input_width, random);
        // With so many short tests, a long one lies across the last lane.
        std::vector<Test> tests(seed % 2 == 0 ? 500 : 2);
        for (Test& test : tests) test = random_test(random.below(4), input_width, random);
        for (const std::uint64_t steps : {seed < 4 ? 20'000U : 4'000U, 264U, 0U, 265U})
            tests.push_back(random_test(steps, input_width, random));

        LaneSimulator lanes(aig, input_width, {{never}, roots});
        Cutter cutter(tests, input_width, 0, seed % 3 == 0 ? 100 + random.below(2000) : LaneSimulator::full_steps);
        std::vector<std::uint64_t> words;
        for (Block block; cutter.next(block);) {
            lanes.run(block);
            words.insert(words.end(), lanes.values(1), lanes.values(1) + (2 * block.steps));
        }
        REQUIRE((words == step_by_step(aig, roots, tests)));
    }
}

}  // namespace hilt::testing
