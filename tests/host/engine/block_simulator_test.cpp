#include "host/engine/simulate/block_simulator.hpp"

#include <catch2/catch_test_macros.hpp>
#include <hwy/targets.h>

#include "host/engine/graph/feedback.hpp"
#include "host/engine/graph/random.hpp"
#include "host/engine/graph/words.hpp"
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

/// A memory that one counter writes and an input reads, and a second counter that waits for the first.
std::vector<Lit> memory_graph(Aig& aig, Random& random) {
    Word inputs(12);
    for (Lit& input : inputs) input = aig.add_input();
    const auto latches = [&](std::size_t width) {
        Word word(width);
        for (Lit& latch : word) latch = aig.add_latch(random.one_in(2));
        return word;
    };
    const auto load = [&](const Word& word, Lit enable, const Word& value) {
        for (std::size_t i = 0; i < word.size(); ++i) aig.set_next(word[i], aig.choose(enable, value[i], word[i]));
    };
    const Word place = latches(6);
    const Word turns = latches(5);
    load(place, inputs[0], sum(aig, place, constant_word(1, 6)));
    load(turns, aig.all(place), sum(aig, turns, constant_word(1, 5)));
    std::vector<Word> level;
    for (std::uint64_t address = 0; address < 64; ++address) {
        load(level.emplace_back(latches(9)), aig.both(inputs[1], equal(aig, place, constant_word(address, 6))),
             Word(inputs.begin() + 3, inputs.end()));
    }
    for (std::size_t bit = 2; level.size() > 1; ++bit, level.resize(level.size() / 2)) {
        for (std::size_t i = 0; i < level.size() / 2 * 9; ++i)
            level[i / 9][i % 9] = aig.choose(inputs[bit], level[(i / 9 * 2) + 1][i % 9], level[i / 9 * 2][i % 9]);
    }
    const Word read = latches(9);
    load(read, !inputs[8], level.front());
    std::vector<Lit> roots(70);
    std::ranges::copy(turns, std::ranges::copy(read, roots.begin()).out);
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

/// One step after another and gate by gate, with nothing of the simulators' program.
std::vector<std::uint64_t> gate_by_gate(const Aig& aig, const std::vector<Lit>& roots, const std::vector<Test>& tests) {
    std::vector<std::uint8_t> values(aig.size());
    std::vector<std::uint8_t> state(aig.latches().size());
    const auto value = [&](Lit lit) { return (values[lit.node()] != 0) != lit.negated(); };
    std::vector<std::uint64_t> words;
    const auto step = [&](const Bits& inputs) {
        for (std::uint32_t i = 1; i < values.size(); ++i) {
            const auto [kind, index, left, right] = aig.node(Lit::of(i));
            const bool is_one = kind == Aig::Kind::gate    ? value(left) && value(right)
                                : kind == Aig::Kind::latch ? state[index] != 0
                                                           : inputs[index];
            values[i] = is_one ? 1 : 0;
        }
        for (std::size_t i = 0; i < state.size(); ++i) state[i] = value(aig.latches()[i].next) ? 1 : 0;
        words.resize(words.size() + 2);
        for (std::size_t bit = 0; bit < roots.size(); ++bit)
            words[words.size() - 2 + (bit / 64)] |= std::uint64_t{value(roots[bit]) ? 1U : 0U} << (bit % 64);
    };
    for (const Test& test : tests) {
        for (std::size_t i = 0; i < state.size(); ++i) state[i] = aig.latches()[i].initial ? 1 : 0;
        for (const Row& row : test.rows) {
            for (std::uint64_t i = 0; i < row.repeat; ++i) step(row.inputs);
        }
    }
    return words;
}

/// In one lane of the search's simulator.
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

std::vector<std::uint64_t> in_blocks(const Aig& aig, const std::vector<Lit>& roots, const std::vector<Test>& tests,
                                     std::size_t block_steps) {
    BlockSimulator lanes(aig, aig.inputs().size(), {{never}, roots});
    Cutter cutter(tests, aig.inputs().size(), 0, block_steps);
    std::vector<std::uint64_t> words;
    for (Block block; cutter.next(block);) {
        lanes.run(block);
        words.insert(words.end(), lanes.values(1), lanes.values(1) + (2 * block.steps));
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

        const std::vector<std::uint64_t> wanted = gate_by_gate(aig, roots, tests);
        REQUIRE((step_by_step(aig, roots, tests) == wanted));
        REQUIRE((in_blocks(aig, roots, tests, seed % 3 == 0 ? 100 + random.below(2000) : BlockSimulator::full_steps) ==
                 wanted));
    }
}

TEST_CASE("counters and a memory that few lanes address come out right with each kind of vector instructions") {
    Random random(1);
    Aig aig;
    const std::vector<Lit> roots = memory_graph(aig, random);
    std::vector<Test> tests(3);
    for (Test& test : tests) {
        while (test.steps() < 900) test.rows.push_back(random_test(1 + random.below(3), 12, random).rows.front());
    }
    const std::vector<std::uint64_t> wanted = gate_by_gate(aig, roots, tests);
    CHECK((step_by_step(aig, roots, tests) == wanted));
    for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
        CAPTURE(hwy::TargetName(target));
        hwy::SetSupportedTargetsForTest(target);
        CHECK((in_blocks(aig, roots, tests, BlockSimulator::full_steps) == wanted));
        CHECK((in_blocks(aig, roots, tests, 70) == wanted));
    }
    hwy::SetSupportedTargetsForTest(0);
}

TEST_CASE("the first causes among latches are those that no other reaches, and one of each loop") {
    Aig aig;
    Word latches(5);
    for (Lit& latch : latches) latch = aig.add_latch(false);
    aig.set_next(latches[0], latches[1]);
    aig.set_next(latches[1], aig.both(latches[2], latches[1]));
    aig.set_next(latches[2], latches[3]);
    aig.set_next(latches[3], !latches[2]);
    aig.set_next(latches[4], !latches[4]);
    CHECK(first_causes(aig, latches) == Word{latches[2], latches[4]});
    CHECK(lone_latches(aig, aig.cone(latches)) == Word{latches[4]});
}

}  // namespace hilt::testing
