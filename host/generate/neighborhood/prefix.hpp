#pragma once

// How much of a word an automaton must read before its response is fixed.

#include <span>

#include "hil/core/bits.hpp"
#include "hil/core/deadline.hpp"
#include "host/frontend/automata/moves.hpp"

namespace hilt::neighborhood {

struct Prefix {
    std::size_t length = 0;
    bool minimal = true;  ///< False if the work ran out.
};

/// The shortest prefix after which no continuation, of any length, changes an acceptor's verdict on the word.
Prefix deciding_prefix(const automata::Automaton& automaton, const automata::Moves& moves,
                       std::span<const std::size_t> word, const Deadline& deadline);

/// The shortest prefix after which no other symbols change a Mealy or Moore machine's answers. `answers` has the output
/// code and its bits that count, for each symbol and for the step after the last.
Prefix answering_prefix(const automata::Automaton& machine, const automata::Moves& moves,
                        std::span<const std::size_t> word, std::span<const Masked> answers);

}  // namespace hilt::neighborhood
