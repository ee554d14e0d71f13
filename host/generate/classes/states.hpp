#pragma once

// Every class in every abstract state.

#include <vector>

#include "hil/core/test.hpp"
#include "host/engine/search/search.hpp"
#include "host/generate/classes/members.hpp"
#include "host/model/design/objectives.hpp"

namespace hilt {

struct StateTests {
    std::vector<Test> tests;
    /// For each of the design's states, then each class: why no test applies that class there. Absent where one does.
    std::vector<std::vector<std::optional<Finding>>> findings;
    bool was_cut = false;
};

/// The indices of the design's predicates that are states.
std::vector<std::size_t> states_of(const Design& design);

/// Literals of the hardware: the inputs are of the class, and the state with this index among the predicates holds.
Word class_in_state(const InputSpace& space, const Truth& truth, std::size_t state);

/// Finds a way into each state, and makes a test of it for each member of each class. Where the members cannot follow
/// that way, it searches for any member in that state, or for a proof that there is none.
StateTests apply_in_states(const InputSpace& space, const std::vector<InputClass>& classes,
                           const SearchSettings& settings);

/// A test for each member beside the representatives, straight after the opening, where the assumptions allow it. Adds
/// a warning if they do not.
std::vector<Test> apply_members(const Design& design, const std::vector<InputClass>& classes,
                                std::vector<Diagnostic>& warnings);

}  // namespace hilt
