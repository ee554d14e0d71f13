#pragma once

// The Wp method of Fujiwara, von Bochmann, Khendek, Amalou and Ghedamsi (1991).

#include <functional>
#include <vector>

#include "host/frontend/automata/automaton.hpp"

namespace hilt::conform {

struct Suite {
    std::vector<automata::Word> words;  ///< Shortest first. None is a prefix of another.
    /// Every move and output is specified, and all states can be told apart. Only then does the suite find every fault
    /// of an implementation with no more than the extra states.
    bool is_complete = true;
};

/// Whether no response could show both of two outputs.
using AreDistinct = std::function<bool(std::size_t, std::size_t)>;

/// The suite for a minimal, deterministic Mealy or Moore machine. Throws an input error if it would be too large.
Suite wp_suite(const automata::Automaton& machine, std::size_t extra_states, const AreDistinct& are_distinct);

}  // namespace hilt::conform
