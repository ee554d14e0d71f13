#include "host/generate/conform/wp.hpp"

#include <set>

#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/generators/catch_generators_range.hpp>

#include "host/engine/graph/random.hpp"
#include "host/frontend/automata/algorithms.hpp"
#include "tests/support/workspace.hpp"

using namespace hilt;
using automata::Automaton;

namespace {

constexpr std::size_t symbols = 2;

/// Complete, with its transitions in order. Outputs are mostly 0, so that states are hard to tell apart.
Automaton random_machine(Automaton::Kind kind, std::size_t states, Random& random) {
    Automaton machine{.kind = kind, .alphabet = {"a", "b"}, .outputs = {"x", "y"}};
    const auto output = [&](Automaton::Kind of) {
        return kind == of ? std::optional<std::size_t>(random.one_in(4) ? 1 : 0) : std::nullopt;
    };
    for (std::size_t state = 0; state < states; ++state) {
        machine.states.push_back({std::to_string(state), state == 0, false, output(Automaton::Kind::moore)});
        for (std::size_t symbol = 0; symbol < symbols; ++symbol)
            machine.transitions.push_back({state, symbol, random.below(states), output(Automaton::Kind::mealy)});
    }
    return machine;
}

/// By a walk over the pairs of states.
bool are_equivalent(const Automaton& left, const Automaton& right) {
    std::set<std::pair<std::size_t, std::size_t>> seen;
    for (std::vector<std::pair<std::size_t, std::size_t>> pending{{0, 0}}; !pending.empty();) {
        const auto [first, second] = pending.back();
        pending.pop_back();
        if (!seen.emplace(first, second).second) continue;
        if (left.states[first].output != right.states[second].output) return false;
        for (std::size_t symbol = 0; symbol < symbols; ++symbol) {
            const Automaton::Transition& one = left.transitions[(first * symbols) + symbol];
            const Automaton::Transition& other = right.transitions[(second * symbols) + symbol];
            if (one.output != other.output) return false;
            pending.emplace_back(one.to, other.to);
        }
    }
    return true;
}

/// The same behaviour with copies of some states, and then one or two faults.
Automaton mutant_of(Automaton machine, std::size_t states, Random& random) {
    while (machine.states.size() < states) {
        Automaton::Transition& redirected = machine.transitions[random.below(machine.transitions.size())];
        const std::size_t original = std::exchange(redirected.to, machine.states.size());
        machine.states.push_back({"copy", false, false, machine.states[original].output});
        for (std::size_t symbol = 0; symbol < symbols; ++symbol) {
            Automaton::Transition copy = machine.transitions[(original * symbols) + symbol];
            copy.from = machine.states.size() - 1;
            machine.transitions.push_back(copy);
        }
    }
    for (std::uint64_t faults = 1 + random.below(2); faults > 0; --faults) {
        Automaton::Transition& move =
            machine.transitions[machine.transitions.size() - random.any_scale(machine.transitions.size())];
        std::optional<std::size_t>& output = move.output ? move.output : machine.states[move.from].output;
        if (random.one_in(3)) {
            output = 1 - *output;
        } else {
            move.to = random.below(states);
        }
    }
    return machine;
}

}  // namespace

TEST_CASE("a Wp suite fails exactly the machines that differ, up to its number of extra states") {
    const auto kind = GENERATE(Automaton::Kind::mealy, Automaton::Kind::moore);
    const std::size_t extra = GENERATE(0, 1, 2);
    Random random(extra);
    int faulty = 0;
    for (int round = 0; round < 60; ++round) {
        const Automaton machine = random_machine(kind, 5, random);
        const Automaton minimal = minimised(machine);
        // The machine itself may have more states than the minimal one.
        const std::size_t spare = machine.states.size() - minimal.states.size();
        const conform::Suite suite = conform::wp_suite(minimal, spare + extra, std::not_equal_to{});
        REQUIRE(suite.is_complete);
        for (int attempt = 0; attempt < 40; ++attempt) {
            const Automaton mutant = mutant_of(machine, machine.states.size() + extra, random);
            const bool passes = std::ranges::all_of(suite.words, [&](const automata::Word& word) {
                return outputs_for(mutant, word) == outputs_for(minimal, word);
            });
            REQUIRE(passes == are_equivalent(machine, mutant));
            faulty += passes ? 0 : 1;
        }
    }
    CHECK(faulty > 500);
}

TEST_CASE("a machine with a missing move gets a suite that is not called complete, and a huge one is refused") {
    Random random(1);
    Automaton machine = minimised(random_machine(Automaton::Kind::mealy, 8, random));
    CHECK(testing::error_from([&] { conform::wp_suite(machine, 40, std::not_equal_to{}); }).status() ==
          ExitStatus::bad_input);
    machine.transitions.pop_back();
    CHECK_FALSE(conform::wp_suite(machine, 0, std::not_equal_to{}).is_complete);
}
