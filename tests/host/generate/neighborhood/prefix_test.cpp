#include "host/generate/neighborhood/prefix.hpp"

#include <algorithm>

#include <catch2/catch_test_macros.hpp>

#include "host/engine/graph/random.hpp"

using namespace hilt;
using automata::Automaton;
using automata::Word;

namespace {

constexpr std::size_t states = 4;
constexpr std::size_t symbols = 3;

/// Complete and deterministic, with its transitions in order. Moves never go back, so it tends to settle.
Automaton random_machine(Automaton::Kind kind, Random& random) {
    Automaton machine{.kind = kind, .alphabet = {"a", "b", "c"}, .outputs = {"0", "1"}};
    for (std::size_t state = 0; state < states; ++state) {
        machine.states.push_back({"", state == 0, random.one_in(2), random.below(2)});
        for (std::size_t symbol = 0; symbol < symbols; ++symbol)
            machine.transitions.push_back(
                {state, symbol, state + random.below(states - state), random.one_in(5) ? 0 : 1});
    }
    return machine;
}

std::vector<Masked> response(const Automaton& machine, const Word& word) {
    const bool is_mealy = machine.kind == Automaton::Kind::mealy;
    std::vector<Masked> answers;
    std::size_t state = 0;
    const auto answer = [&](std::optional<std::size_t> code) {
        answers.push_back(Masked::exactly(Bits(1, code.value_or(0))));
    };
    for (const std::size_t symbol : word) {
        const Automaton::Transition& taken = machine.transitions[(state * symbols) + symbol];
        answer(is_mealy ? taken.output : machine.states[state].output);
        state = taken.to;
    }
    answer(is_mealy ? 0 : machine.states[state].output);
    if (machine.kind != Automaton::Kind::acceptor) return answers;
    return {Masked::exactly(Bits(1, machine.states[state].is_final ? 1 : 0))};
}

/// Tries every continuation: for an acceptor of each length that matters, and else of the word's own.
bool is_fixed(const Automaton& machine, const Word& word, std::size_t length) {
    const bool is_acceptor = machine.kind == Automaton::Kind::acceptor;
    std::vector<Word> pending{word};
    pending.back().resize(length);
    while (!pending.empty()) {
        const Word other = pending.back();
        pending.pop_back();
        if ((is_acceptor || other.size() == word.size()) && response(machine, other) != response(machine, word))
            return false;
        for (std::size_t symbol = 0; symbol < symbols && other.size() < (is_acceptor ? length + states : word.size());
             ++symbol)
            pending.emplace_back(other).push_back(symbol);
    }
    return true;
}

}  // namespace

TEST_CASE("the prefix that fixes a response is the one that trying all continuations finds") {
    int proper = 0;
    for (std::uint64_t seed = 0; seed < 300; ++seed) {
        CAPTURE(seed);
        Random random(seed);
        const Automaton machine = random_machine(static_cast<Automaton::Kind>(seed % 3), random);
        Word word(random.below(5));
        for (std::size_t& symbol : word) symbol = random.below(symbols);
        std::size_t length = 0;
        while (length < word.size() && !is_fixed(machine, word, length)) ++length;

        const automata::Moves moves(machine);
        const neighborhood::Prefix prefix =
            machine.kind == Automaton::Kind::acceptor
                ? neighborhood::deciding_prefix(machine, moves, word, {})
                : neighborhood::answering_prefix(machine, moves, word, response(machine, word));
        CHECK(prefix.length == length);
        CHECK(prefix.minimal);
        proper += length > 0 && length < word.size() ? 1 : 0;
    }
    CHECK(proper > 50);
}
