#include "host/engine/search/lifting.hpp"

#include <algorithm>

#include <catch2/catch_test_macros.hpp>

#include "host/engine/search/merge.hpp"
#include "tests/host/engine/random_graph.hpp"

using namespace hilt;
using namespace hilt::testing;

namespace {

constexpr std::size_t width = 2;
constexpr std::size_t steps = 4;
constexpr std::uint64_t every_bit = (1U << (width * steps)) - 1;
constexpr std::uint64_t plenty = 4'000'000'000;

/// Runs are numbers here, with the first step in the lowest bits.
Trace trace_of(std::uint64_t run) {
    Trace trace(width);
    for (std::size_t step = 0; step < steps; ++step) trace.push_back(Bits(width, run >> (step * width)));
    return trace;
}

std::uint64_t number_of(const Trace& trace, std::uint64_t first = 0) {
    std::uint64_t run = 0;
    for (std::size_t step = 0; step < steps; ++step) run |= trace.words(first + step)[0] << (step * width);
    return run;
}

Sequence sequence_of(std::uint64_t run, std::size_t length = steps) {
    Sequence sequence;
    for (std::size_t step = 0; step < length; ++step) sequence.append(Bits(width, run >> (step * width)));
    return sequence;
}

/// A random question about two signals, and its answer for every run.
struct Puzzle {
    explicit Puzzle(std::uint64_t seed) : graph(seed, width, seed % 4) {
        Random random(seed);
        const auto any = [&] { return random.pick(graph.lits) ^ random.one_in(2); };
        for (int i = 0; i < 2; ++i) {
            // Both arms share a part, which can hide the choice from a justification.
            const std::vector<Lit> parts{any(), any(), any(), any()};
            signals.push_back(graph.aig.choose(parts[0], graph.aig.either(parts[1], parts[2]), parts[1]));
            if (random.one_in(2)) signals.back() = graph.aig.differ(signals.back(), parts[3]);
        }
        run = random.word() & every_bit;
        asked = random.word() & every_bit;
        pinned = random.one_in(3) ? 1 : 0;
        results.resize(every_bit + 1);
        for (std::uint64_t other = 0; other <= every_bit; ++other) {
            for (std::size_t signal = 0; signal < signals.size(); ++signal) {
                const std::vector<bool> values = interpret(graph.aig, signals[signal], sequence_of(other));
                for (std::size_t step = 0; step < steps; ++step)
                    results[other] |= std::uint64_t{values[step] ? 1U : 0U} << ((step * width) + signal);
            }
        }
    }

    [[nodiscard]] bool is_enough(std::uint64_t used) const {
        for (std::uint64_t other = 0; other <= every_bit; ++other) {
            if (((other ^ run) & used) == 0 && ((results[other] ^ results[run]) & asked) != 0) return false;
        }
        return true;
    }

    [[nodiscard]] Lifted lift(std::uint64_t budget) const {
        return Lifter(graph.aig, signals).lift({trace_of(run), trace_of(pinned), trace_of(asked)}, budget);
    }

    RandomGraph graph;
    std::vector<Lit> signals;
    std::uint64_t run = 0;
    std::uint64_t asked = 0;
    std::uint64_t pinned = 0;
    std::vector<std::uint64_t> results;
};

}  // namespace

TEST_CASE("lifting frees the bits that brute force frees from the last one back, and is sound with any budget") {
    int cut_short = 0;
    int needed_sat = 0;
    for (std::uint64_t seed = 0; seed < 200; ++seed) {
        CAPTURE(seed);
        const Puzzle puzzle(seed);
        std::uint64_t used = every_bit;
        for (std::uint64_t bit = (every_bit + 1) / 2; bit > puzzle.pinned; bit /= 2) {
            if (puzzle.is_enough(used & ~bit)) used &= ~bit;
        }
        const Lifted lifted = puzzle.lift(plenty);
        CHECK(lifted.minimal);
        CHECK(number_of(lifted.used) == used);

        for (const std::uint64_t budget : {0, 3'000, 150'000}) {
            const Lifted hurried = puzzle.lift(budget);
            CHECK(puzzle.is_enough(number_of(hurried.used)));
            if (hurried.minimal) CHECK(number_of(hurried.used) == used);
            cut_short += hurried.minimal ? 0 : 1;
        }
        needed_sat += number_of(puzzle.lift(0).used) == used ? 0 : 1;
    }
    CHECK(cut_short > 50);
    CHECK(needed_sat > 10);
}

TEST_CASE("lifting a long run is sound and minimal") {
    constexpr std::uint64_t length = 2100;
    for (std::uint64_t seed = 1; seed < 200; seed += 2) {
        CAPTURE(seed);
        const Puzzle puzzle(seed);
        // The puzzle comes last, and a latch stays at power-up until then.
        Aig aig;
        Copier copy(puzzle.graph.aig, aig);
        copy.copy_inputs(width);
        const Lit started = aig.add_input();
        for (const Aig::Latch& latch : puzzle.graph.aig.latches()) copy.bind(latch.value, aig.add_latch(latch.initial));
        for (const Aig::Latch& latch : puzzle.graph.aig.latches())
            aig.set_next(copy(latch.value), aig.choose(started, copy(latch.next), Lit::constant(latch.initial)));
        Demands demands{Trace(width + 1, length), Trace(width + 1, length), Trace(2, length)};
        for (std::uint64_t step = 0; step < length; ++step) demands.pinned.set(step, Bits(width + 1, 4));
        for (std::uint64_t step = 0; step < steps; ++step) {
            demands.inputs.set(length - steps + step, Bits(width + 1, 4 | trace_of(puzzle.run).words(step)[0]));
            demands.watched.set(length - steps + step, trace_of(puzzle.asked).at(step));
        }
        Lifted lifted = Lifter(aig, copy(puzzle.signals)).lift(demands, plenty);
        for (std::uint64_t step = length - steps; step < length; ++step) lifted.used.words(step)[0] &= 3U;
        const std::uint64_t used = number_of(lifted.used, length - steps);
        CHECK(lifted.minimal);
        CHECK(puzzle.is_enough(used));
        for (std::uint64_t bit = 1; bit < every_bit; bit *= 2)
            CHECK(puzzle.is_enough(used & ~bit) == ((used & bit) == 0));
    }
}

TEST_CASE("merged tests reach every goal that they did, in fewer steps") {
    int merged_suites = 0;
    for (std::uint64_t seed = 0; seed < 100; ++seed) {
        CAPTURE(seed);
        const RandomGraph graph(seed, width, 3);
        Random random(seed);
        std::vector<Sequence> tests(4);
        for (Sequence& test : tests) test = sequence_of(random.word(), 1 + random.below(steps));
        const std::vector<Sequence> merged = merge(graph.aig, tests, graph.lits, {});
        const auto reach = [&](const std::vector<Sequence>& suite, Lit goal) {
            return std::ranges::any_of(suite, [&](const Sequence& test) {
                return std::ranges::count(interpret(graph.aig, goal, test), true) > 0;
            });
        };
        const auto length = [](const std::vector<Sequence>& suite) {
            std::uint64_t sum = 0;
            for (const Sequence& test : suite) sum += test.steps();
            return sum;
        };
        for (const Lit goal : graph.lits) CHECK(reach(merged, goal) >= reach(tests, goal));
        CHECK(length(merged) + (tests.size() - merged.size()) <= length(tests));
        merged_suites += merged.size() < tests.size() ? 1 : 0;
    }
    CHECK(merged_suites > 20);
}

TEST_CASE("two tests are merged if they need different inputs, and not if they conflict") {
    Aig aig;
    const Lit left = aig.add_input();
    const Lit right = aig.add_input();
    const std::vector<Sequence> tests{sequence_of(1, 1), sequence_of(2, 1)};
    const std::vector<Sequence> merged = merge(aig, tests, std::vector{left, right}, {});
    REQUIRE(merged.size() == 1);
    CHECK(merged[0].holds()[0].inputs == Bits(width, 3));
    CHECK(merge(aig, tests, std::vector{left, !left}, {}).size() == 2);
}
