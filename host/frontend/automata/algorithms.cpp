#include "host/frontend/automata/algorithms.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include <fmt/format.h>

#include "hil/core/error.hpp"
#include "host/frontend/automata/moves.hpp"

namespace hilt::automata {
namespace {

using State = Automaton::State;
using Transition = Automaton::Transition;

Automaton without_states(const Automaton& automaton) {
    return {automaton.name, automaton.kind, automaton.alphabet, automaton.outputs};
}

bool any_final(const Automaton& automaton, const StateSet& states) {
    return std::ranges::any_of(states, [&](std::size_t state) { return automaton.states[state].is_final; });
}

/// A long set is cut short, and told from the others by its number.
std::string set_name(const Automaton& automaton, const StateSet& states, std::size_t number) {
    constexpr std::size_t most_shown = 6;
    if (states.size() == 1) return automaton.states[states[0]].name;
    std::string name;
    for (std::size_t i = 0; i < std::min(states.size(), most_shown); ++i) {
        name += (i == 0 ? "" : ",") + automaton.states[states[i]].name;
    }
    return states.size() > most_shown ? fmt::format("{{{},...}}{}", name, number) : "{" + name + "}";
}

StateSet reachable(const Automaton& automaton, const Moves& moves) {
    StateSet states = moves.start();
    std::vector<bool> seen(automaton.states.size());
    for (const std::size_t state : states) seen[state] = true;
    for (std::size_t i = 0; i < states.size(); ++i) {
        for (std::size_t symbol = 0; symbol < automaton.alphabet.size(); ++symbol) {
            for (const Transition* move : moves.on(states[i], symbol)) {
                if (!seen[move->to]) states.push_back(move->to);
                seen[move->to] = true;
            }
        }
    }
    std::ranges::sort(states);
    return states;
}

/// Moore's refinement. Gives each of `states` the first of them that it is equivalent to.
std::vector<std::size_t> representatives(const Automaton& automaton, const Moves& moves, const StateSet& states) {
    const auto code = [](std::optional<std::size_t> index) { return index ? *index + 1 : 0; };
    std::vector<std::size_t> first(automaton.states.size(), states.front());
    std::vector<std::size_t> signature;
    for (;;) {
        std::map<std::vector<std::size_t>, std::size_t> classes;
        std::vector<std::size_t> refined = first;
        for (const std::size_t state : states) {
            signature = {first[state], automaton.states[state].is_final ? 1U : 0U,
                         code(automaton.states[state].output)};
            for (std::size_t symbol = 0; symbol < automaton.alphabet.size(); ++symbol) {
                const auto& found = moves.on(state, symbol);
                signature.push_back(found.empty() ? 0 : first[found[0]->to] + 1);
                if (!found.empty() && !automaton.outputs.empty()) signature.push_back(code(found[0]->output));
            }
            refined[state] = classes.try_emplace(signature, state).first->second;
        }
        if (refined == first) return first;
        first = std::move(refined);
    }
}

}  // namespace

bool is_deterministic(const Automaton& automaton) {
    if (std::ranges::count_if(automaton.states, &State::is_initial) != 1) return false;
    const Moves moves(automaton);
    return std::ranges::all_of(automaton.transitions, [&](const Transition& move) {
        if (!move.symbol) return false;
        const Transition& first = *moves.on(move.from, *move.symbol).front();
        return first.to == move.to && first.output == move.output;
    });
}

bool is_complete(const Automaton& automaton) {
    std::vector<bool> has_move(automaton.states.size() * automaton.alphabet.size());
    for (const Transition& move : automaton.transitions) {
        if (move.symbol) has_move[move.from * automaton.alphabet.size() + *move.symbol] = true;
    }
    return std::ranges::count(has_move, false) == 0;
}

std::optional<Automaton> determinised_within(const Automaton& automaton, std::size_t limit) {
    if (is_deterministic(automaton)) return automaton;
    if (automaton.kind != Automaton::Kind::acceptor) {
        throw input_error("nondeterministic"_name, {},
                          "a non-deterministic Mealy or Moore machine cannot be determinised",
                          "give it one initial state, and one move for each state and symbol");
    }
    const Moves moves(automaton);
    Automaton result = without_states(automaton);
    std::vector<StateSet> sets{moves.start()};
    std::map<StateSet, std::size_t> numbers{{moves.start(), 0}};
    for (std::size_t from = 0; from < sets.size(); ++from) {
        if (sets.size() > limit) return std::nullopt;
        result.states.push_back({set_name(automaton, sets[from], from), from == 0, any_final(automaton, sets[from])});
        for (std::size_t symbol = 0; symbol < automaton.alphabet.size(); ++symbol) {
            StateSet next = moves.after(sets[from], symbol);
            if (next.empty()) continue;
            const auto [entry, is_new] = numbers.try_emplace(next, sets.size());
            if (is_new) sets.push_back(std::move(next));
            result.transitions.push_back({from, symbol, entry->second});
        }
    }
    return result;
}

Automaton determinised(const Automaton& automaton) {
    const std::size_t limit = std::min(max_states, max_transitions / std::max(automaton.alphabet.size(), 1UL));
    if (auto result = determinised_within(automaton, limit)) return *std::move(result);
    throw input_error("too-many"_name, {},
                      fmt::format("the deterministic form of '{}' has more than {} states", automaton.name, limit),
                      "use a smaller automaton; this one can still be emitted and run, one-hot");
}

Automaton completed(Automaton automaton) {
    if (is_complete(automaton)) return automaton;
    const std::size_t sink = automaton.states.size();
    std::string name = automaton.kind == Automaton::Kind::acceptor ? "trap" : "unspecified";
    while (std::ranges::count(automaton.states, name, &State::name) > 0) name += '_';
    automaton.states.push_back({name});
    const Moves moves(automaton);
    for (std::size_t state = 0; state <= sink; ++state) {
        for (std::size_t symbol = 0; symbol < automaton.alphabet.size(); ++symbol) {
            if (moves.on(state, symbol).empty()) automaton.transitions.push_back({state, symbol, sink});
        }
    }
    return automaton;
}

Automaton minimised(const Automaton& automaton) {
    if (!is_deterministic(automaton)) return minimised(determinised(automaton));
    const Moves moves(automaton);
    const StateSet states = reachable(automaton, moves);
    const std::vector<std::size_t> first = representatives(automaton, moves, states);

    Automaton result = without_states(automaton);
    std::vector<std::size_t> number(automaton.states.size());
    for (const std::size_t state : states) {
        number[state] = first[state] == state ? result.states.size() : number[first[state]];
        if (first[state] == state) result.states.push_back(automaton.states[state]);
    }
    result.states[number[moves.start().front()]].is_initial = true;
    for (const std::size_t state : states) {
        if (first[state] != state) continue;
        for (std::size_t symbol = 0; symbol < automaton.alphabet.size(); ++symbol) {
            const auto& found = moves.on(state, symbol);
            if (found.empty()) continue;
            result.transitions.push_back({number[state], symbol, number[found[0]->to], found[0]->output});
        }
    }
    return result;
}

bool accepts(const Automaton& automaton, const Word& word) {
    const Moves moves(automaton);
    StateSet states = moves.start();
    for (const std::size_t symbol : word) states = moves.after(states, symbol);
    return any_final(automaton, states);
}

std::vector<std::optional<std::size_t>> outputs_for(const Automaton& automaton, const Word& word) {
    const bool is_moore = automaton.kind == Automaton::Kind::moore;
    const Moves moves(automaton);
    std::size_t state = moves.start().at(0);
    std::vector<std::optional<std::size_t>> outputs;
    if (is_moore) outputs.push_back(automaton.states[state].output);
    for (const std::size_t symbol : word) {
        if (moves.on(state, symbol).empty()) break;
        const Transition& move = *moves.on(state, symbol).front();
        state = move.to;
        outputs.push_back(is_moore ? automaton.states[state].output : move.output);
    }
    outputs.resize(word.size() + (is_moore ? 1 : 0));
    return outputs;
}

}  // namespace hilt::automata
