#include "host/engine/search/compact.hpp"

#include <algorithm>
#include <ranges>
#include <stdexcept>

#include <catch2/catch_test_macros.hpp>

#include "host/engine/search/splice.hpp"
#include "tests/host/engine/counters.hpp"
#include "tests/host/engine/random_graph.hpp"

using namespace hilt;
using namespace hilt::testing;

namespace {

Sequence noise(std::size_t width, std::uint64_t steps, Random& random) {
    Sequence sequence;
    while (sequence.steps() < steps) sequence.append(Bits(width, random.word()), random.one_in(8) ? 3 : 1);
    return sequence;
}

Sequence joined(std::initializer_list<Sequence> parts) {
    Sequence sequence;
    for (const Sequence& part : parts) sequence.append(part);
    return sequence;
}

Sequence holding(std::size_t width, std::uint64_t value, std::uint64_t steps) {
    Sequence sequence;
    sequence.append(Bits(width, value), steps);
    return sequence;
}

std::uint64_t steps_in(const std::vector<Sequence>& suite) {
    std::uint64_t steps = 0;
    for (const Sequence& test : suite) steps += test.steps();
    return steps;
}

bool makes_true(const Aig& aig, const Sequence& test, Lit goal) {
    return std::ranges::count(interpret(aig, goal, test), true) != 0;
}

bool same_suites(const std::vector<Sequence>& left, const std::vector<Sequence>& right) {
    return std::ranges::equal(left, right, [](const Sequence& one, const Sequence& other) {
        return one.steps() == other.steps() && Tape(one).begins_with(Tape(other));
    });
}

/// A random graph whose goals are rare, with witnesses from a tree of noisy runs.
struct NoisySearch : RandomGraph {
    explicit NoisySearch(std::uint64_t seed) : RandomGraph(seed, width, 6) {
        Random random(seed);
        const Word count = add_register(aig, 3);
        set_next(aig, count, chosen(aig, aig.both(lits[0], random.pick(lits)), plus(aig, count, 1), count));
        std::vector<Sequence> runs{noise(width, 10, random)};
        while (runs.size() < 6) {
            const Sequence& parent = random.pick(runs);
            runs.push_back(joined({parent.slice(0, random.below(parent.steps() + 1)), noise(width, 25, random)}));
        }
        for (int i = 0; i < 30; ++i) {
            const Lit first = random.pick(lits) ^ random.one_in(2);
            const Lit both = aig.both(first, random.pick(lits));
            const Lit goal = aig.both(both, equal(aig, count, constant_word(random.below(6), count.size())));
            const Sequence& run = random.pick(runs);
            const std::vector<bool> values = interpret(aig, goal, run);
            const auto last = std::ranges::find(std::views::reverse(values), true);
            if (last != values.rend())
                goals.emplace_back(goal, run.slice(0, static_cast<std::uint64_t>(values.rend() - last)));
        }
    }

    static constexpr std::size_t width = 4;
    std::vector<Witnessed> goals;
};

/// It counts the steps in which the first input is 1, up to `limit`, and is then true.
Lit add_gate_after(Aig& aig, std::uint64_t limit) {
    const Word count = add_register(aig, 30);
    const Lit is_open = equal(aig, count, constant_word(limit, count.size()));
    set_next(aig, count, chosen(aig, aig.both(aig.inputs()[0], !is_open), plus(aig, count, 1), count));
    return is_open;
}

Word add_inputs(Aig& aig, std::size_t width) {
    Word inputs(width);
    for (Lit& input : inputs) input = aig.add_input();
    return inputs;
}

}  // namespace

TEST_CASE("compaction loses no goal and keeps no needless test, whatever the jobs and even with no time") {
    for (std::uint64_t seed = 0; seed < 20; ++seed) {
        CAPTURE(seed);
        const NoisySearch search(seed);
        CompactionOptions options{.cycle = 1 + (seed % 2), .chains = seed % 3 == 0};
        bool was_cut = false;
        options.on_cut = [&] { was_cut = true; };
        const std::vector<Sequence> whole = compact(search.aig, search.goals, seed, {}, options);
        options.jobs = 3;
        CHECK(same_suites(whole, compact(search.aig, search.goals, seed, {}, options)));
        CHECK(!was_cut);
        const std::vector<Sequence> hasty =
            compact(search.aig, search.goals, seed, Deadline(Deadline::Seconds(0)), options);
        CHECK(was_cut == !search.goals.empty());
        if (!options.chains) CHECK(steps_in(whole) + whole.size() <= steps_in(hasty) + hasty.size());

        for (const std::vector<Sequence>& suite : {whole, hasty}) {
            std::set<const Sequence*> needed;
            for (const Witnessed& goal : search.goals) {
                const auto serves = [&](const Sequence& test) { return makes_true(search.aig, test, goal.goal); };
                const auto count = std::ranges::count_if(suite, serves);
                REQUIRE(count > 0);
                if (count == 1) needed.insert(&*std::ranges::find_if(suite, serves));
            }
            CHECK(needed.size() == suite.size());
        }
    }
}

TEST_CASE("compaction loses no goal at whatever moment its time ends") {
    for (std::uint64_t seed = 0; seed < 60; ++seed) {
        CAPTURE(seed);
        const NoisySearch search(seed);
        const Deadline deadline(Deadline::Seconds(static_cast<double>(seed * seed) * 2e-6));
        const std::vector<Sequence> suite =
            compact(search.aig, search.goals, seed, deadline, {.chains = seed % 2 == 0});
        for (const Witnessed& goal : search.goals) {
            CHECK(std::ranges::any_of(suite,
                                      [&](const Sequence& test) { return makes_true(search.aig, test, goal.goal); }));
        }
    }
}

TEST_CASE("compaction with no time to play a witness takes it as it is, unless it begins another") {
    Aig aig;
    const Word inputs = add_inputs(aig, 2);
    // So short holds are not leapt.
    Sequence run;
    for (std::uint64_t hold = 0; hold < 4000; ++hold) run.append(Bits(2, 1 + (2 * (hold % 2))), 4000);
    const Lit early = add_gate_after(aig, 9'000'000);
    const Lit late = add_gate_after(aig, 15'000'000);
    const Sequence other = joined({run.slice(0, 9'000'000), holding(2, 0, 1)});
    const std::vector<Sequence> suite = compact(
        aig, {{early, run.slice(0, 9'000'001)}, {late, run.slice(0, 15'000'001)}, {aig.both(early, !inputs[0]), other}},
        1, Deadline(Deadline::Seconds(0)));
    CHECK(same_suites(suite, {run.slice(0, 15'000'001), other}));
}

TEST_CASE("compaction takes a long and noisy way once, with idle inputs held still") {
    Aig aig;
    const Word inputs = add_inputs(aig, 12);
    const Word key(inputs.begin() + 1, inputs.begin() + 5);
    const Lit is_open = add_gate_after(aig, 300);
    Random random(1);
    std::vector<Witnessed> goals;
    goals.reserve(16);
    for (std::uint64_t value = 0; value < 16; ++value) {
        goals.emplace_back(aig.both(is_open, equal(aig, key, constant_word(value, 4))),
                           joined({noise(12, 1000, random), holding(12, 2 * value, 1)}));
    }
    const std::vector<Sequence> suite = compact(aig, goals, 1, {}, {.ports = {{"go"}, {"key", 4, 1}, {"idle", 7, 5}}});
    REQUIRE(suite.size() == 1);
    CHECK(suite[0].steps() == 316);
    CHECK(suite[0].holds().size() <= 17);
    for (const Sequence::Hold& hold : suite[0].holds()) CHECK(!hold.inputs.slice(5, 7).any());
}

TEST_CASE("compaction drops a needless wait of millions of steps, and shares a needed one") {
    Aig aig;
    const Word inputs = add_inputs(aig, 2);
    const Lit is_open = add_gate_after(aig, 5'000'000);
    const Sequence way = joined({holding(2, 0, 3'000'000), holding(2, 1, 5'000'000)});
    const std::vector<Sequence> suite = compact(aig,
                                                {{aig.both(is_open, inputs[1]), joined({way, holding(2, 2, 1)})},
                                                 {aig.both(is_open, !inputs[1]), joined({way, holding(2, 0, 1)})}},
                                                1, {});
    CHECK(steps_in(suite) == 5'000'002);
}

TEST_CASE("compaction fetches only the witnesses that it may need, and refuses a false one") {
    Aig aig;
    const Lit input = aig.add_input();
    CHECK_THROWS_AS(compact(aig, {{input, holding(1, 0, 3)}}, 1, {}), std::logic_error);

    std::vector<Witnessed> goals;
    std::size_t fetched = 0;
    for (std::uint64_t limit = 1'000'000; limit <= 3'000'000; limit += 500'000) {
        goals.emplace_back(add_gate_after(aig, limit), limit + 1, [&fetched, limit] {
            ++fetched;
            return joined({holding(1, 1, limit), holding(1, 0, 1)});
        });
    }
    CHECK(steps_in(compact(aig, goals, 1, {})) == 3'000'001);
    CHECK(fetched < goals.size());
}
