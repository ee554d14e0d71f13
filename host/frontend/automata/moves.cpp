#include "host/frontend/automata/moves.hpp"

#include <algorithm>
#include <utility>

namespace hilt::automata {

Moves::Moves(const Automaton& automaton)
    : symbols_(automaton.alphabet.size()),
      moves_(automaton.states.size() * symbols_),
      empty_moves_(automaton.states.size()) {
    for (const Automaton::Transition& move : automaton.transitions) {
        if (move.symbol) {
            moves_[move.from * symbols_ + *move.symbol].push_back(&move);
        } else {
            empty_moves_[move.from].push_back(move.to);
        }
    }
    for (std::size_t state = 0; state < automaton.states.size(); ++state) {
        if (automaton.states[state].is_initial) start_.push_back(state);
    }
    start_ = closure(start_);
}

StateSet Moves::after(const StateSet& states, std::size_t symbol) const {
    StateSet targets;
    for (const std::size_t state : states) {
        for (const Automaton::Transition* move : on(state, symbol)) targets.push_back(move->to);
    }
    return closure(std::move(targets));
}

StateSet Moves::closure(StateSet pending) const {
    std::vector<bool> seen(empty_moves_.size());
    StateSet reached;
    while (!pending.empty()) {
        const std::size_t state = pending.back();
        pending.pop_back();
        if (seen[state]) continue;
        seen[state] = true;
        reached.push_back(state);
        pending.insert(pending.end(), empty_moves_[state].begin(), empty_moves_[state].end());
    }
    std::ranges::sort(reached);
    return reached;
}

}  // namespace hilt::automata
