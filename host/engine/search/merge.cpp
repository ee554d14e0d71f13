#include "host/engine/search/merge.hpp"

#include <algorithm>
#include <numeric>
#include <optional>

#include "host/engine/search/lifting.hpp"
#include "host/engine/search/shorten.hpp"

namespace hilt {
namespace {

// In the units of Simulator::cost().
constexpr std::uint64_t lifting_budget = 200'000'000;
constexpr std::uint64_t most_simulated = 200'000'000;

/// A test, the goals that it answers for, and the bits that those need.
struct Cube {
    MaskedTrace inputs;
    std::vector<Lit> goals;
};

/// Takes the goals that the test reaches out of `open`.
Cube cube_of(const Lifter& lifter, const Sequence& test, std::span<const Lit> goals, std::vector<bool>& open,
             std::uint64_t budget, const Deadline& deadline) {
    const std::size_t width = test.holds().front().inputs.width();
    Demands demands{Trace(width), Trace(width, test.steps()), Trace(goals.size())};
    for (const Sequence::Hold& hold : test.holds()) {
        for (std::uint64_t i = 0; i < hold.steps; ++i) demands.inputs.push_back(hold.inputs);
    }
    const Trace values = lifter.values(demands.inputs);
    Cube cube;
    for (std::uint64_t step = 0; step < test.steps(); ++step) {
        Bits reached = values.at(step);
        for (std::size_t goal = 0; goal < goals.size(); ++goal) {
            if (!open[goal]) reached.set(goal, false);
            if (!reached[goal]) continue;
            open[goal] = false;
            cube.goals.push_back(goals[goal]);
        }
        demands.watched.push_back(reached);
    }
    cube.inputs = {demands.inputs, lifter.lift(demands, budget, deadline).used};
    return cube;
}

/// `host` with the needed bits of `guest`, which is no longer, unless the two conflict.
std::optional<Cube> overlay(const Cube& host, const Cube& guest) {
    const std::uint64_t steps = guest.inputs.value.steps();
    for (std::uint64_t step = 0; step < steps; ++step) {
        const Masked own = host.inputs.at(step);
        const Masked other = guest.inputs.at(step);
        if (((own.value ^ other.value) & own.care & other.care).any()) return std::nullopt;
    }
    Cube both = host;
    for (std::uint64_t step = 0; step < steps; ++step) {
        const Masked own = host.inputs.at(step);
        const Masked other = guest.inputs.at(step);
        both.inputs.value.set(step, (own.value & ~other.care) | (other.value & other.care));
        both.inputs.care.set(step, own.care | other.care);
    }
    both.goals.insert(both.goals.end(), guest.goals.begin(), guest.goals.end());
    return both;
}

Sequence sequence_of(const Trace& inputs) {
    Sequence sequence;
    for (std::uint64_t step = 0; step < inputs.steps(); ++step) sequence.append(inputs.at(step));
    return sequence;
}

}  // namespace

std::vector<Sequence> merge(const Aig& aig, std::vector<Sequence> tests, std::span<const Lit> goals,
                            const Deadline& deadline) {
    if (tests.size() < 2) return tests;
    const Lifter lifter(aig, goals);
    Simulator simulator(aig, goals);
    std::vector<std::size_t> order(tests.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, std::greater{}, [&](std::size_t test) { return tests[test].steps(); });

    // The longest tests come first and answer for all that they reach, which leaves the short ones mostly free.
    std::vector<bool> open(goals.size(), true);
    std::vector<std::pair<std::size_t, Cube>> hosts;
    for (const std::size_t test : order) {
        if (deadline.expired()) break;
        if (tests[test].steps() == 0 || tests[test].steps() * simulator.cost() > most_simulated) continue;
        Cube guest = cube_of(lifter, tests[test], goals, open, lifting_budget / tests.size(), deadline);
        bool placed = false;
        for (auto& [index, host] : hosts) {
            if (deadline.expired()) break;
            std::optional<Cube> both = overlay(host, guest);
            if (!both) continue;
            Sequence merged = sequence_of(both->inputs.value);
            simulator.restart();
            placed = first_to_finish(simulator, std::span(&merged, 1), both->goals).has_value();
            if (!placed) continue;
            host = std::move(*both);
            tests[index] = std::move(merged);
            tests[test] = {};
            break;
        }
        if (!placed) hosts.emplace_back(test, std::move(guest));
    }
    std::erase_if(tests, [](const Sequence& test) { return test.steps() == 0; });
    return tests;
}

}  // namespace hilt
