#pragma once

#include <cstddef>
#include <vector>

#include "host/frontend/automata/automaton.hpp"

namespace hilt::automata {

/// Indices of states, sorted and without duplicates.
using StateSet = std::vector<std::size_t>;

/// An automaton's transitions by state, for the algorithms and the emitter. The interpreter does not use it.
class Moves {
public:
    /// The automaton must outlive it.
    explicit Moves(const Automaton& automaton);

    /// The moves from a state on a symbol.
    [[nodiscard]] const std::vector<const Automaton::Transition*>& on(std::size_t state, std::size_t symbol) const {
        return moves_[state * symbols_ + symbol];
    }
    /// The initial states, and those that empty moves reach from them.
    [[nodiscard]] const StateSet& start() const { return start_; }
    /// The states after a symbol and any empty moves.
    [[nodiscard]] StateSet after(const StateSet& states, std::size_t symbol) const;

private:
    [[nodiscard]] StateSet closure(StateSet pending) const;

    std::size_t symbols_;
    std::vector<std::vector<const Automaton::Transition*>> moves_;
    std::vector<StateSet> empty_moves_;
    StateSet start_;
};

}  // namespace hilt::automata
