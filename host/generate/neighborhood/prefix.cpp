#include "host/generate/neighborhood/prefix.hpp"

#include <algorithm>
#include <set>

namespace hilt::neighborhood {
namespace {

using automata::StateSet;

constexpr std::size_t most_sets = 200'000;

}  // namespace

Prefix deciding_prefix(const automata::Automaton& automaton, const automata::Moves& moves,
                       std::span<const std::size_t> word, const Deadline& deadline) {
    const auto accepts = [&](const StateSet& states) {
        return std::ranges::any_of(states, [&](std::size_t state) { return automaton.states[state].is_final; });
    };
    std::vector<StateSet> path{moves.start()};
    for (const std::size_t symbol : word) path.push_back(moves.after(path.back(), symbol));
    const bool verdict = accepts(path.back());
    // What is fixed stays fixed, so one search from the end backwards serves all prefixes.
    std::set<StateSet> seen;
    for (std::size_t length = word.size(); length > 0; --length) {
        for (std::vector<StateSet> pending{path[length - 1]}; !pending.empty();) {
            const auto [states, is_new] = seen.insert(std::move(pending.back()));
            pending.pop_back();
            if (!is_new) continue;
            if (accepts(*states) != verdict) return {length};
            if (seen.size() > most_sets || deadline.expired()) return {length, false};
            for (std::size_t symbol = 0; symbol < automaton.alphabet.size(); ++symbol)
                pending.push_back(moves.after(*states, symbol));
        }
    }
    return {};
}

Prefix answering_prefix(const automata::Automaton& machine, const automata::Moves& moves,
                        std::span<const std::size_t> word, std::span<const Masked> answers) {
    // As in the emitted design, what is not specified keeps the state and gives 0.
    const auto move = [&](std::size_t state, std::size_t symbol) {
        const auto& found = moves.on(state, symbol);
        return found.empty() ? automata::Automaton::Transition{.to = state} : *found.front();
    };
    const auto gives = [&](std::optional<std::size_t> output, std::size_t position) {
        return answers[position].matches(Bits(answers[position].care.width(), output.value_or(0)));
    };
    const bool is_moore = machine.kind == automata::Automaton::Kind::moore;
    std::vector<std::size_t> path{moves.start().front()};
    for (const std::size_t symbol : word) path.push_back(move(path.back(), symbol).to);

    // The states from which all symbols give the remaining answers.
    std::vector<bool> fixed(machine.states.size());
    for (std::size_t state = 0; state < fixed.size(); ++state)
        fixed[state] = !is_moore || gives(machine.states[state].output, word.size());
    for (std::size_t length = word.size(); length > 0; --length) {
        std::vector<bool> earlier(fixed.size(), true);
        for (std::size_t state = 0; state < fixed.size(); ++state) {
            for (std::size_t symbol = 0; earlier[state] && symbol < machine.alphabet.size(); ++symbol) {
                const auto taken = move(state, symbol);
                earlier[state] =
                    fixed[taken.to] && gives(is_moore ? machine.states[state].output : taken.output, length - 1);
            }
        }
        if (!earlier[path[length - 1]]) return {length};
        fixed = std::move(earlier);
    }
    return {};
}

}  // namespace hilt::neighborhood
